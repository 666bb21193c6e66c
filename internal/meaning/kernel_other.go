//go:build !amd64 && !arm64

package meaning

var hasKernel = false

func kernel(_, _, _ *float32, _, _, _, _ int) {}
