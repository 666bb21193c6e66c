package main

import (
	"errors"
	"io"
)

func evaluateText(string, bool, io.Writer) error { return errors.ErrUnsupported }
