package bvh

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// Wrap is a texture's address mode: how it goes on beyond its edge.
type Wrap uint32

// The ways to wrap.
const (
	Repeat Wrap = iota
	Clamp
	Mirror
)

// Cutout maps an alpha mask onto a triangle.
type Cutout struct {
	UV   [3]mgl32.Vec2
	Mask Mask
}

// Mask is an image of single bits within a mesh's Masks.
type Mask struct {
	FirstWord uint32
	// Sides is the width and the height, each with its Wrap in the top two bits.
	Sides [2]uint16
}

const sideBits = 14

// AddMask adds an image, given row by row, that stops light where opaque says so.
func (s *Mesh) AddMask(size [2]int, wraps [2]Wrap, opaque func(texel int) bool) Mask {
	mask := Mask{FirstWord: uint32(len(s.Masks))}
	for axis, side := range size {
		mask.Sides[axis] = uint16(side) | uint16(wraps[axis])<<sideBits
	}
	s.Masks = append(s.Masks, make([]uint32, (size[0]*size[1]+31)/32)...)
	for texel := range size[0] * size[1] {
		if opaque(texel) {
			s.Masks[int(mask.FirstWord)+texel/32] |= 1 << (texel % 32)
		}
	}
	return mask
}

// stops reports whether a triangle is opaque at the point with these weights of B and C.
func (s *Mesh) stops(t *Triangle, b, c float64) bool {
	if t.Cutout == 0 {
		return true
	}
	cutout := &s.Cutouts[t.Cutout-1]
	texel, stride := 0, 1
	for axis, packed := range cutout.Mask.Sides {
		side := int(packed & (1<<sideBits - 1))
		at := float64(cutout.UV[0][axis])*(1-b-c) + float64(cutout.UV[1][axis])*b + float64(cutout.UV[2][axis])*c
		switch Wrap(packed >> sideBits) {
		case Repeat:
			at -= math.Floor(at)
		case Mirror:
			at = math.Abs(math.Remainder(at, 2))
		case Clamp:
		}
		texel += stride * min(max(int(at*float64(side)), 0), side-1)
		stride = side
	}
	return s.Masks[int(cutout.Mask.FirstWord)+texel/32]>>(texel%32)&1 != 0
}
