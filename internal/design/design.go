// Package design makes meshes of what the user draws. The viewer and the ray
// caster both take them from here, and so see the same triangles.
package design

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/model"
	"gnomon/raycast/bvh"
)

// Shape is a closed mesh in the world. Its Model is nil if it encloses nothing.
type Shape struct {
	Model *model.Model
	Pose  bvh.Pose
}

type colour = [4]uint8

var (
	proposed = colour{245, 166, 88}
	stone    = colour{218, 210, 200}
	bark     = colour{112, 84, 60}
	leaves   = colour{104, 156, 78}
)

// mesh gathers triangles, in metres east, north and up.
type mesh struct {
	model.Model
	colour colour
}

// fan adds a flat, convex face that runs anticlockwise seen from outside.
func (m *mesh) fan(corners ...mgl64.Vec3) {
	first := uint32(len(m.Vertices))
	for i, corner := range corners {
		m.Vertices = append(m.Vertices, model.Vertex{PositionM: globe.Float32(corner), Colour: m.colour})
		if i < 2 {
			continue
		}
		a, b, c := m.Vertices[first].PositionM, m.Vertices[first+uint32(i)-1].PositionM, globe.Float32(corner)
		if a != b && b != c && c != a {
			m.Indices = append(m.Indices, first, first+uint32(i)-1, first+uint32(i))
		}
	}
}

func (m *mesh) at(base globe.Place) Shape {
	shape := Shape{Pose: bvh.Pose{Origin: base.World(), Axes: base.Frame(), Scale: 1}}
	if len(m.Indices) == 0 {
		return shape
	}
	m.Low, m.High = m.Vertices[0].PositionM, m.Vertices[0].PositionM
	for _, vertex := range m.Vertices {
		for axis, value := range vertex.PositionM {
			m.Low[axis], m.High[axis] = min(m.Low[axis], value), max(m.High[axis], value)
		}
	}
	m.Parts = []model.Part{{IndexCount: uint32(len(m.Indices)), Texture: model.NoTexture}}
	shape.Model = &m.Model
	return shape
}

func packed(normal mgl32.Vec3) [4]int8 {
	n := normal.Normalize().Mul(127)
	return [4]int8{int8(n[0]), int8(n[1]), int8(n[2])}
}
