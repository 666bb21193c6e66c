package main

import (
	"errors"
	"io"
)

func evaluateStory(string, bool, io.Writer) error { return errors.ErrUnsupported }
