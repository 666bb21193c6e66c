#include "textflag.h"

// Y0 to Y11 hold the twelve sums, and Y12 to Y14 eight numbers of each row of a.
#define COLUMN(from, s0, s1, s2) \
	VMOVUPS     from, Y15;     \
	VFMADD231PS Y15, Y12, s0;  \
	VFMADD231PS Y15, Y13, s1;  \
	VFMADD231PS Y15, Y14, s2

// STORE adds up the lanes of one row's four sums.
#define STORE(s0, s1, s2, s3) \
	VHADDPS      s1, s0, s0;    \
	VHADDPS      s3, s2, s2;    \
	VHADDPS      s2, s0, Y12;   \
	VEXTRACTF128 $1, Y12, X13;  \
	VADDPS       X13, X12, X12; \
	VMOVUPS      X12, (DI);     \
	LEAQ         (DI)(R8*4), DI

// func kernel(out, a, b *float32, outStride, aStride, bStride, columns int)
TEXT ·kernel(SB), NOSPLIT, $0-56
	MOVQ out+0(FP), DI
	MOVQ a+8(FP), AX
	MOVQ b+16(FP), BX
	MOVQ outStride+24(FP), R8
	MOVQ aStride+32(FP), R9
	MOVQ bStride+40(FP), R10
	MOVQ columns+48(FP), CX
	LEAQ (R10)(R10*2), R11
	VZEROALL

next:
	VMOVUPS (AX), Y12
	VMOVUPS (AX)(R9*4), Y13
	VMOVUPS (AX)(R9*8), Y14
	COLUMN((BX), Y0, Y4, Y8)
	COLUMN((BX)(R10*4), Y1, Y5, Y9)
	COLUMN((BX)(R10*8), Y2, Y6, Y10)
	COLUMN((BX)(R11*4), Y3, Y7, Y11)
	ADDQ    $32, AX
	ADDQ    $32, BX
	SUBQ    $8, CX
	JG      next

	STORE(Y0, Y1, Y2, Y3)
	STORE(Y4, Y5, Y6, Y7)
	STORE(Y8, Y9, Y10, Y11)
	VZEROUPPER
	RET
