package expect

import (
	"io"
	"strings"

	"retryx/internal/classify"
	"retryx/internal/jsonscan"
)

// Extraction is the value of --extract. The zero value takes the output as it is.
type Extraction string

// The values of --extract.
const (
	Text Extraction = "text"
	JSON Extraction = "json"
)

// Answer is what was extracted from an output.
type Answer struct {
	// Missing is set if there is nothing to extract.
	Missing classify.Finding
	content *io.SectionReader
	ending  string
}

// From picks the answer. decoded means that the output was taken out of an
// agent's format, and so may lack the newline that ends a printed one.
func (e Extraction) From(output *io.SectionReader, decoded bool) (answer Answer, err error) {
	answer.content = output
	if e == "" {
		return answer, nil
	}
	var content contentJudge
	for rest := answer.Reader(); !content.found && err == nil; {
		_, err = io.CopyN(&content, rest, 4<<10)
	}
	if answer.Missing = content.finding(); answer.Missing.Failed() {
		return answer, nil
	}
	if e == JSON {
		if answer.content, err = jsonscan.Last(output); answer.content == nil {
			return Answer{Missing: malformed(classify.CodeOutputNotJSON, "the output holds no whole JSON object or array")}, err
		}
		answer.ending = "\n"
		return answer, err
	}
	var last [1]byte
	if _, err = output.ReadAt(last[:], output.Size()-1); decoded && last[0] != '\n' {
		answer.ending = "\n"
	}
	return answer, err
}

// Reader reads the answer from its start.
func (a Answer) Reader() io.Reader {
	if a.content == nil {
		return strings.NewReader("")
	}
	return io.MultiReader(io.NewSectionReader(a.content, 0, a.content.Size()), strings.NewReader(a.ending))
}
