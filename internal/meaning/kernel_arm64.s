#include "textflag.h"

// V0 to V11 hold the twelve sums, and V12 to V14 four numbers of each row of a.
#define CLEAR(s0, s1, s2, s3) \
	VMOVI $0, s0.B16; \
	VMOVI $0, s1.B16; \
	VMOVI $0, s2.B16; \
	VMOVI $0, s3.B16

#define COLUMN(from, s0, s1, s2) \
	VLD1.P 16(from), [V15.S4];    \
	VFMLA  V15.S4, V12.S4, s0.S4; \
	VFMLA  V15.S4, V13.S4, s1.S4; \
	VFMLA  V15.S4, V14.S4, s2.S4

// The assembler lacks the pairwise add, so it is spelled with register numbers.
#define FADDP(m, n, d) WORD $(0x6e20d400 | (m)<<16 | (n)<<5 | (d))

// STORE adds up the lanes of the four sums from register s on.
#define STORE(s) \
	FADDP(s+1, s, 12);     \
	FADDP(s+3, s+2, 13);   \
	FADDP(13, 12, 12);     \
	VST1 [V12.S4], (R0);   \
	ADD  R8<<2, R0

// func kernel(out, a, b *float32, outStride, aStride, bStride, columns int)
TEXT ·kernel(SB), NOSPLIT, $0-56
	MOVD out+0(FP), R0
	MOVD a+8(FP), R1
	MOVD b+16(FP), R4
	MOVD outStride+24(FP), R8
	MOVD aStride+32(FP), R9
	MOVD bStride+40(FP), R10
	MOVD columns+48(FP), R11
	ADD  R9<<2, R1, R2
	ADD  R9<<2, R2, R3
	ADD  R10<<2, R4, R5
	ADD  R10<<2, R5, R6
	ADD  R10<<2, R6, R7
	CLEAR(V0, V1, V2, V3)
	CLEAR(V4, V5, V6, V7)
	CLEAR(V8, V9, V10, V11)

next:
	VLD1.P 16(R1), [V12.S4]
	VLD1.P 16(R2), [V13.S4]
	VLD1.P 16(R3), [V14.S4]
	COLUMN(R4, V0, V4, V8)
	COLUMN(R5, V1, V5, V9)
	COLUMN(R6, V2, V6, V10)
	COLUMN(R7, V3, V7, V11)
	SUBS   $4, R11
	BGT    next

	STORE(0)
	STORE(4)
	STORE(8)
	RET
