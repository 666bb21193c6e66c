package main

import (
	"errors"
	"io"
)

func evaluateClaims(string, bool, io.Writer) error { return errors.ErrUnsupported }
