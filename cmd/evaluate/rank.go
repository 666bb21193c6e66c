package main

import (
	"errors"
	"io"
)

func evaluateRank(string, bool, io.Writer) error { return errors.ErrUnsupported }
