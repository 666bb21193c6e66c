package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"report/internal/files"
)

// readLines returns the records of a JSON Lines file.
func readLines[T any](path string) ([]T, error) {
	content, err := files.ReadText(path)
	if err != nil {
		return nil, err
	}
	var records []T
	for decoder := json.NewDecoder(strings.NewReader(content)); ; {
		var record T
		if err := decoder.Decode(&record); errors.Is(err, io.EOF) {
			return records, nil
		} else if err != nil {
			return nil, fmt.Errorf("%s: record %d: %w", path, len(records)+1, err)
		}
		records = append(records, record)
	}
}
