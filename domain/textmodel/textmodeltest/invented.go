package textmodeltest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	width      = 128
	innerWidth = 8
	positions  = 256

	// With an epsilon far above the variance, and a gain of its root, a layer norm changes little. So each piece keeps its weight.
	epsilon, gain = 100, 10

	// A listed word is one piece where others are several, so it weighs more. The start mark gives an empty text a direction.
	pieceWeight, listedWeight, startWeight = 1, 2, 0.01
	// faint weights let the layer run without blurring the words.
	faint = 0.001

	letters   = "abcdefghijklmnopqrstuvwxyz"
	stopWords = "a an and are as at be by for from in is it of on or our that the their these this to was we were which with"
)

// Write puts an invented model into a temporary folder, and returns the folder.
//
// It is a real network of one layer that knows no meanings. A text's vector is nearly the sum of a random vector
// for each run of three letters in its words, so texts are close if they share words, and unrelated ones have a cosine
// near 0. The words of each list of synonyms share one vector. Stop words, numbers and punctuation count for nothing.
// The same synonyms give the same vectors and name.
func Write(t testing.TB, synonyms ...[]string) string {
	t.Helper()
	v := vocabulary{known: map[string]bool{}}
	v.add(startWeight, "[CLS]")
	for _, group := range synonyms {
		for _, word := range group {
			if word == "" || strings.Trim(word, letters+"0123456789") != "" || v.known[word] {
				t.Fatalf("the synonym %q should be one word in lower case, and listed once", word)
			}
		}
		v.add(listedWeight, group...)
	}
	v.add(0, append(strings.Fields(stopWords), "[SEP]", "[UNK]", "[PAD]", "[MASK]")...)
	v.addSpellings()

	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "1_Pooling"), 0o755); err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string][]byte{
		"config.json": fmt.Appendf(nil, `{"model_type": "bert", "hidden_act": "gelu", "vocab_size": %d, "max_position_embeddings": %d,
			"type_vocab_size": 1, "hidden_size": %d, "intermediate_size": %d,
			"num_hidden_layers": 1, "num_attention_heads": 1, "layer_norm_eps": %d}`,
			len(v.pieces), positions, width, innerWidth, epsilon),
		"sentence_bert_config.json": fmt.Appendf(nil, `{"max_seq_length": %d}`, positions),
		"tokenizer_config.json":     []byte(`{"do_lower_case": true}`),
		"modules.json": []byte(`[{"type": "sentence_transformers.models.Transformer"},
			{"type": "sentence_transformers.models.Pooling"}]`),
		"1_Pooling/config.json": []byte(`{"pooling_mode_mean_tokens": true}`),
		"vocab.txt":             []byte(strings.Join(v.pieces, "\n")),
		"model.safetensors":     weights(v),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

type vocabulary struct {
	pieces  []string
	vectors [][]byte
	known   map[string]bool
}

// add gives the pieces one vector, unless they have one.
func (v *vocabulary) add(weight float32, pieces ...string) {
	for _, piece := range pieces {
		if !v.known[piece] {
			v.known[piece] = true
			v.pieces = append(v.pieces, piece)
			v.vectors = append(v.vectors, randomSigns(pieces[0], weight, width))
		}
	}
}

// addSpellings adds enough to spell any word. Runs with no vowel, or nothing else, are rare and left out.
func (v *vocabulary) addSpellings() {
	for _, r := range letters + "0123456789" {
		v.add(0, string(r), "##"+string(r))
	}
	for _, a := range letters {
		for _, b := range letters {
			for _, c := range letters {
				run := string([]rune{a, b, c})
				if strings.ContainsAny(run, "aeiouy") && strings.Trim(run, "aeiouy") != "" {
					v.add(pieceWeight, run)
					v.add(pieceWeight, "##"+run)
				}
			}
		}
	}
}

func weights(v vocabulary) []byte {
	var f weightFile
	linear := func(name string, inputs, outputs int) {
		f.add(name+".weight", []int{outputs, inputs}, randomSigns(name, faint, outputs*inputs))
		f.add(name+".bias", []int{outputs}, repeat(0, outputs))
	}
	f.add("embeddings.word_embeddings.weight", []int{len(v.pieces), width}, v.vectors...)
	f.add("embeddings.position_embeddings.weight", []int{positions, width}, repeat(0, positions*width))
	f.add("embeddings.token_type_embeddings.weight", []int{1, width}, repeat(0, width))
	for _, name := range []string{"self.query", "self.key", "self.value", "output.dense"} {
		linear("encoder.layer.0.attention."+name, width, width)
	}
	linear("encoder.layer.0.intermediate.dense", width, innerWidth)
	linear("encoder.layer.0.output.dense", innerWidth, width)
	for _, name := range []string{"embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"} {
		f.add(name+".LayerNorm.weight", []int{width}, repeat(gain, width))
		f.add(name+".LayerNorm.bias", []int{width}, repeat(0, width))
	}
	return f.bytes()
}
