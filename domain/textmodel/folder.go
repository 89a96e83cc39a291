package textmodel

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"citewatch/domain/textmodel/bert"
)

// These are the files of a sentence-transformers model that decide its vectors.
const (
	weightsFile    = "model.safetensors"
	vocabularyFile = "vocab.txt"
	networkFile    = "config.json"
	lengthFile     = "sentence_bert_config.json"
	tokenizerFile  = "tokenizer_config.json"
	modulesFile    = "modules.json"
	poolingFile    = "1_Pooling/config.json"
)

// pieceLimit bounds the time and memory that a text takes, whatever the model allows.
const pieceLimit = 512

// A folder is what can be learned of a model without reading its weights.
type folder struct {
	dir         string
	config      bert.Config
	maxPieces   int
	fingerprint string
}

func readFolder(dir string) (folder, error) {
	f := folder{dir: dir}
	if _, err := os.Stat(f.path(weightsFile)); errors.Is(err, fs.ErrNotExist) {
		return f, ErrMissing
	}
	for _, step := range []func() error{f.readShape, f.checkTokenizer, f.checkModules, f.checkPooling, f.takeFingerprint} {
		if err := step(); err != nil {
			return f, err
		}
	}
	return f, nil
}

func (f *folder) readShape() error {
	var err error
	if f.config, err = readJSON[bert.Config](f, networkFile); err != nil {
		return err
	}
	if err := f.config.Check(); err != nil {
		return err
	}
	length, err := readJSON[struct {
		Max int `json:"max_seq_length"`
	}](f, lengthFile)
	if err != nil {
		return err
	}
	const marks = 2 // for the start and the end of a text
	f.maxPieces = min(length.Max, f.config.Positions, pieceLimit)
	if f.maxPieces <= marks {
		return errors.New("its max_seq_length leaves no room for a text")
	}
	return nil
}

func (f *folder) checkTokenizer() error {
	tokenizer, err := readJSON[struct {
		LowerCase    bool  `json:"do_lower_case"`
		StripAccents *bool `json:"strip_accents"`
	}](f, tokenizerFile)
	keepsAccents := tokenizer.StripAccents != nil && !*tokenizer.StripAccents
	if err == nil && (!tokenizer.LowerCase || keepsAccents) {
		return errors.New("it keeps case or accents, and only uncased models can be run")
	}
	return err
}

func (f *folder) checkModules() error {
	modules, err := readJSON[[]struct{ Type string }](f, modulesFile)
	for _, module := range modules {
		switch module.Type[strings.LastIndex(module.Type, ".")+1:] {
		case "Transformer", "Pooling", "Normalize":
		default:
			return fmt.Errorf("its module %s cannot be run", module.Type)
		}
	}
	return err
}

func (f *folder) checkPooling() error {
	const mean = "pooling_mode_mean_tokens"
	pooling, err := readJSON[map[string]json.RawMessage](f, poolingFile)
	if err != nil {
		return err
	}
	onlyMean := string(pooling[mean]) == "true"
	for name, value := range pooling {
		if name != mean && strings.HasPrefix(name, "pooling_mode_") && string(value) == "true" {
			onlyMean = false
		}
	}
	if !onlyMean {
		return errors.New("only models that pool by the mean can be run")
	}
	return nil
}

// takeFingerprint tells models apart, and is no checksum. Training changes nearly every weight,
// so samples from all over the file are enough, and spare each command from reading it.
func (f *folder) takeFingerprint() error {
	const samples, sampleBytes = 64, 1024
	vocabulary, err := os.ReadFile(f.path(vocabularyFile))
	if err != nil {
		return err
	}
	return f.withWeights(func(weights *io.SectionReader) error {
		sum := sha256.New()
		sum.Write(fmt.Appendf(vocabulary, "%d %d %d", f.maxPieces, f.config.Heads, weights.Size()))
		for i := range int64(samples) {
			sample := io.NewSectionReader(weights, weights.Size()*i/samples, sampleBytes)
			if _, err := io.Copy(sum, sample); err != nil {
				return err
			}
		}
		f.fingerprint = hex.EncodeToString(sum.Sum(nil)[:6])
		return nil
	})
}

func (f *folder) withWeights(use func(*io.SectionReader) error) error {
	file, err := os.Open(f.path(weightsFile))
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if err := use(io.NewSectionReader(file, 0, info.Size())); err != nil {
		return fmt.Errorf("%s: %w", weightsFile, err)
	}
	return nil
}

func (f *folder) path(name string) string { return filepath.Join(f.dir, filepath.FromSlash(name)) }

func readJSON[T any](f *folder, name string) (T, error) {
	var value T
	data, err := os.ReadFile(f.path(name))
	if err != nil {
		return value, err
	}
	if err := json.Unmarshal(data, &value); err != nil {
		return value, fmt.Errorf("%s: %w", name, err)
	}
	return value, nil
}
