package tagger

import (
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"slices"
)

// A model's file is its transitions and then its features, with weights rounded to a byte.
type storedFeature struct {
	Feature Feature
	Weights [weightsPerFeature]int8
}

const (
	stepsPerUnit = 2
	// faintSteps is the size of weight up to which a feature is not worth its room.
	faintSteps = 3
)

// MarshalBinary returns the model's file.
func (m *Model) MarshalBinary() ([]byte, error) {
	var features []storedFeature
	for _, feature := range slices.Sorted(maps.Keys(m.rows)) {
		stored, strongest := storedFeature{Feature: feature}, 0.0
		for i, weight := range m.weights[m.rows[feature]] {
			steps := max(-math.MaxInt8, min(math.MaxInt8, math.Round(float64(weight)*stepsPerUnit)))
			stored.Weights[i], strongest = int8(steps), max(strongest, math.Abs(steps))
		}
		if strongest > faintSteps {
			features = append(features, stored)
		}
	}
	data, err := binary.Append(nil, binary.LittleEndian, m.transitions)
	if err != nil {
		return nil, err
	}
	return binary.Append(data, binary.LittleEndian, features)
}

// UnmarshalBinary reads a file that MarshalBinary wrote.
func (m *Model) UnmarshalBinary(data []byte) error {
	read, err := binary.Decode(data, binary.LittleEndian, &m.transitions)
	if err != nil {
		return fmt.Errorf("reading the model's transitions: %w", err)
	}
	features := make([]storedFeature, len(data[read:])/binary.Size(storedFeature{}))
	if _, err := binary.Decode(data[read:], binary.LittleEndian, features); err != nil {
		return fmt.Errorf("reading the model's features: %w", err)
	}
	m.rows, m.weights = make(map[Feature]int32, len(features)), make([]weights, len(features))
	for row, stored := range features {
		m.rows[stored.Feature] = int32(row)
		for i, steps := range stored.Weights {
			m.weights[row][i] = float32(steps) / stepsPerUnit
		}
	}
	return nil
}
