// Package model holds a 3D model as the viewer draws it: one mesh in metres east,
// north and up, in parts that each have one material.
package model

import (
	"errors"

	"github.com/go-gl/mathgl/mgl32"

	"gnomon/internal/raw"
	"gnomon/raycast/bvh"
)

// Model has no triangle only if all of it is clear, or it has a Defect.
type Model struct {
	// Low and High are the corners of its bounding box.
	Low, High mgl32.Vec3
	Vertices  []Vertex
	Indices   []uint32
	Parts     []Part
	Textures  []Texture
	// Defect, if there is one, says why the model is empty and may not be used. Its scene still opens.
	Defect string
}

// Vertex is laid out as the GPU reads it.
type Vertex struct {
	PositionM mgl32.Vec3
	UV        mgl32.Vec2
	// Normal is zero where the file gave none: the triangle is shaded flat.
	Normal [4]int8
	// Colour has gamma 2, and includes the material's. Its last byte is the part's Cutoff.
	Colour [4]uint8
}

// Part is a run of indices with one material.
type Part struct {
	FirstIndex, IndexCount uint32
	// Texture indexes the model's, or is NoTexture.
	Texture int32
	Wraps   [2]bvh.Wrap
	// Cutoff is the alpha below which the texture is a hole.
	Cutoff      uint8
	DoubleSided bool
}

// NoTexture marks a part of plain colours.
const NoTexture = -1

// Bytes returns the memory that the model holds.
func (m *Model) Bytes() int {
	total := len(raw.Bytes(m.Vertices)) + len(raw.Bytes(m.Indices))
	for _, texture := range m.Textures {
		for _, level := range texture.Levels {
			total += len(level)
		}
	}
	return total
}

// Solid returns the model as rays and shadow volumes need it.
func (m *Model) Solid() *bvh.Mesh {
	s := &bvh.Mesh{Triangles: make([]bvh.Triangle, 0, len(m.Indices)/3)}
	for _, part := range m.Parts {
		var mask bvh.Mask
		if part.Cutoff > 0 {
			texture := m.Textures[part.Texture]
			mask = s.AddMask([2]int{int(texture.Width), int(texture.Height)}, part.Wraps, func(texel int) bool { return texture.Levels[0][4*texel+3] >= part.Cutoff })
		}
		for at := part.FirstIndex; at < part.FirstIndex+part.IndexCount; at += 3 {
			a, b, c := &m.Vertices[m.Indices[at]], &m.Vertices[m.Indices[at+1]], &m.Vertices[m.Indices[at+2]]
			triangle := bvh.Triangle{A: a.PositionM, B: b.PositionM, C: c.PositionM}
			if part.Cutoff > 0 {
				s.Cutouts = append(s.Cutouts, bvh.Cutout{UV: [3]mgl32.Vec2{a.UV, b.UV, c.UV}, Mask: mask})
				triangle.Cutout = uint32(len(s.Cutouts))
			}
			s.Triangles = append(s.Triangles, triangle)
		}
	}
	s.Build()
	return s
}

type wireHeader struct {
	Low, High mgl32.Vec3
	Textures  int32
}

type wireTexture struct {
	Width, Height, Levels int32
}

// Encode returns the model as it travels from the worker to the viewer.
func (m *Model) Encode() []byte {
	data := raw.Append(nil, []wireHeader{{m.Low, m.High, int32(len(m.Textures))}})
	data = raw.Append(raw.Append(raw.Append(data, m.Vertices), m.Indices), m.Parts)
	data = raw.Append(data, []byte(m.Defect))
	for _, texture := range m.Textures {
		data = raw.Append(data, []wireTexture{{texture.Width, texture.Height, int32(len(texture.Levels))}})
		for _, level := range texture.Levels {
			data = raw.Append(data, level)
		}
	}
	return data
}

// Decode inverts Encode.
func Decode(data []byte) (*Model, error) {
	r := &raw.Reader{Rest: data}
	header := raw.One[wireHeader](r)
	m := &Model{Low: header.Low, High: header.High, Vertices: raw.Next[Vertex](r), Indices: raw.Next[uint32](r), Parts: raw.Next[Part](r)}
	m.Defect = string(raw.Next[byte](r))
	for range header.Textures {
		wire := raw.One[wireTexture](r)
		texture := Texture{Width: wire.Width, Height: wire.Height}
		for range wire.Levels {
			texture.Levels = append(texture.Levels, raw.Next[byte](r))
		}
		m.Textures = append(m.Textures, texture)
	}
	if r.Short {
		return nil, errors.New("the model arrived incomplete")
	}
	return m, nil
}
