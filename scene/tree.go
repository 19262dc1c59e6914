package scene

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// Tree is a trunk under an ellipsoidal crown that lets no light through.
type Tree struct {
	Name            string
	Lon, Lat        float64
	HeightM, WidthM float64
}

type treeSize struct{ heightM, widthM float64 }

const (
	// crownShare is the part of a tree's height that its crown takes.
	crownShare = 0.72
	// With these, the crown's outline is within 1% of its ellipse.
	crownSides, crownBands = 24, 12
	trunkSides             = 8
	// rootM takes the trunk down into a slope.
	rootM = 1
)

func treeMesh(size treeSize) *Mesh {
	radiusM := size.widthM / 2
	halfCrownM := crownShare * size.heightM / 2
	middleM := size.heightM - halfCrownM
	profile := make([]mgl64.Vec2, crownBands+1)
	for i := range profile {
		sin, cos := math.Sincos(math.Pi * float64(i) / crownBands)
		profile[i] = mgl64.Vec2{radiusM * sin, middleM - halfCrownM*cos}
	}
	profile[crownBands][0] = 0
	m := meshBuilder{colour: leafColour}
	m.revolve(profile, crownSides)
	flattening := float32(radiusM * radiusM / (halfCrownM * halfCrownM))
	for i := range m.Vertices {
		at := m.Vertices[i].PositionM
		normal := mgl32.Vec3{at[0], at[1], (at[2] - float32(middleM)) * flattening}.Normalize().Mul(127)
		m.Vertices[i].Normal = [4]int8{int8(normal[0]), int8(normal[1]), int8(normal[2])}
	}
	trunkM := min(size.heightM/40, radiusM/4)
	m.colour = barkColour
	m.revolve([]mgl64.Vec2{{0, -rootM}, {trunkM, -rootM}, {trunkM, middleM}, {0, middleM}}, trunkSides)
	return m.finish()
}

// revolve sweeps a rising profile of radii and heights round the upright axis.
func (m *meshBuilder) revolve(profile []mgl64.Vec2, sides int) {
	at := func(point mgl64.Vec2, side int) mgl64.Vec3 {
		sin, cos := math.Sincos(2 * math.Pi * float64(side%sides) / float64(sides))
		return mgl64.Vec3{point[0] * cos, point[0] * sin, point[1]}
	}
	for i, upper := range profile[1:] {
		for side := range sides {
			m.fan(at(profile[i], side), at(profile[i], side+1), at(upper, side+1), at(upper, side))
		}
	}
}
