package main

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
)

// A question is one line of an evaluation set.
type question struct {
	ID       string   `json:"id"`
	Question string   `json:"question"`
	Relevant []string `json:"relevant"`
	Answers  []string `json:"answers"`
	Pages    []int    `json:"pages"` // of the evidence, in a set of PDFs
}

// dataset unpacks the named evaluation set, and returns its folder and questions.
func (b *bench) dataset(name string) (corpus string, questions []question, err error) {
	if b.data == "" {
		return "", nil, errors.New("this suite needs -data, the folder that holds eval/")
	}
	source, target := filepath.Join(b.data, "eval", name), filepath.Join(b.work, name)
	if err := os.MkdirAll(target, 0o700); err != nil {
		return "", nil, err
	}
	if _, err := run(exec.Command("tar", "-xzf", filepath.Join(source, "corpus.tar.gz"), "-C", target)); err != nil {
		return "", nil, err
	}
	questions, err = readJSONLines[question](filepath.Join(source, "questions.jsonl"))
	return filepath.Join(target, "corpus"), questions, err
}

func readJSONLines[T any](path string) ([]T, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var values []T
	for decoder := json.NewDecoder(file); decoder.More(); {
		var value T
		if err := decoder.Decode(&value); err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}
