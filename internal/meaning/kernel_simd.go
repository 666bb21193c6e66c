//go:build amd64 || arm64

package meaning

import (
	"runtime"

	"golang.org/x/sys/cpu"
)

var hasKernel = runtime.GOARCH == "arm64" || cpu.X86.HasAVX2 && cpu.X86.HasFMA

// kernel does multiply for one tile. It is written in assembly because Go
// emits no vector instructions, which makes the model twenty times slower.
//
//go:noescape
func kernel(out, a, b *float32, outStride, aStride, bStride, columns int)
