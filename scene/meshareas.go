package scene

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// RoofArea returns about how much of the plan has something over it that rises above a height over the base.
func (m *Mesh) RoofArea(height float32) float64 {
	const side = 32
	var covered [side][side]bool
	cell := m.High.Sub(m.Low).Mul(1.0 / side)
	if cell[0]*cell[1] == 0 {
		return 0
	}
	// span returns the cells along an axis whose centres lie within a triangle's bounds.
	span := func(t *[3]mgl32.Vec3, axis int) (first, end int) {
		low := (min(t[0][axis], t[1][axis], t[2][axis]) - m.Low[axis]) / cell[axis]
		high := (max(t[0][axis], t[1][axis], t[2][axis]) - m.Low[axis]) / cell[axis]
		return int(low + 0.5), min(int(high+0.5), side)
	}
	count := 0
	for at := 0; at < len(m.Indices); at += 3 {
		t := m.triangle(at)
		if max(t[0][2], t[1][2], t[2][2])-m.Low[2] <= height {
			continue
		}
		firstColumn, endColumn := span(&t, 0)
		firstRow, endRow := span(&t, 1)
		for row := firstRow; row < endRow; row++ {
			for column := firstColumn; column < endColumn; column++ {
				if !covered[row][column] {
					covered[row][column] = true
					count++
				}
			}
		}
	}
	return float64(count) * float64(cell[0]) * float64(cell[1])
}

// WallArea returns the area of the faces that are steeper than 60°.
func (m *Mesh) WallArea() (area float64) {
	for at := 0; at < len(m.Indices); at += 3 {
		t := m.triangle(at)
		normal := t[1].Sub(t[0]).Cross(t[2].Sub(t[0]))
		if twiceArea := float64(normal.Len()); math.Abs(float64(normal[2])) < twiceArea/2 {
			area += twiceArea / 2
		}
	}
	return area
}

func (m *Mesh) triangle(at int) (corners [3]mgl32.Vec3) {
	for i := range corners {
		corners[i] = m.Vertices[m.Indices[at+i]].PositionM
	}
	return corners
}
