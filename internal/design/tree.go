package design

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/state"
)

const (
	// crownShare is the part of a tree's height that its crown takes.
	crownShare = 0.72
	// The crown's outline is within 1% of its ellipse.
	crownSides, crownBands = 24, 12
	trunkSides             = 8
	// rootM takes the trunk down into a slope.
	rootM = 1
)

// Tree returns a trunk under an ellipsoid that lets no light through.
func Tree(t *state.Tree, groundM func(lon, lat float64) float64) Shape {
	radiusM, halfM := t.WidthM/2, crownShare*t.HeightM/2
	middleM, trunkM := t.HeightM-halfM, min(t.HeightM/40, radiusM/4)
	profile := make([]mgl64.Vec2, crownBands+1)
	for i := range profile {
		sin, cos := math.Sincos(math.Pi * float64(i) / crownBands)
		profile[i] = mgl64.Vec2{radiusM * sin, middleM - halfM*cos}
	}
	profile[crownBands][0] = 0
	m := mesh{colour: leaves}
	m.turn(profile, crownSides)
	for i := range m.Vertices {
		at := m.Vertices[i].PositionM
		m.Vertices[i].Normal = packed(mgl32.Vec3{at[0], at[1], (at[2] - float32(middleM)) * float32(radiusM*radiusM/(halfM*halfM))})
	}
	m.colour = bark
	m.turn([]mgl64.Vec2{{0, -rootM}, {trunkM, -rootM}, {trunkM, middleM}, {0, middleM}}, trunkSides)
	return m.at(globe.Place{Lon: t.Lon, Lat: t.Lat, Height: groundM(t.Lon, t.Lat)})
}

// turn sweeps a rising line of radii and heights round the upright axis.
func (m *mesh) turn(profile []mgl64.Vec2, sides int) {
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
