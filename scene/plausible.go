package scene

import (
	"errors"
	"math"
	"strconv"
)

const (
	// No building is taller than maxHeightM, and no site is wider than maxWidthM.
	maxHeightM = 1000
	maxWidthM  = 50_000
	// A real building that is taller than towerM is slender, or is a small part of its site.
	towerM = 200
	// A model may lie this far beside its origin, or as far as it is wide; and this far above or below it.
	maxAsideM = 1000
	maxAloftM = 100
)

// CheckPlausible refuses a model whose size or origin looks like a mistake, unless its fields have settled that.
func (m *Model) CheckPlausible(loaded *Mesh) error {
	if loaded.Defect != "" {
		return errors.New(loaded.Defect)
	}
	if !m.HasScale {
		if err := checkSize(loaded); err != nil {
			return err
		}
	}
	if m.Origin == OriginAuto {
		return m.checkOrigin(loaded)
	}
	return nil
}

func checkSize(loaded *Mesh) error {
	size := loaded.High.Sub(loaded.Low)
	heightM := float64(size[2])
	widthM := float64(max(size[0], size[1]))
	if heightM <= maxHeightM && widthM <= maxWidthM && !isOversizedHouse(loaded) {
		return nil
	}
	return errors.New("it would be " + length(heightM) + " tall and " + length(widthM) + " wide: give its scale " +
		`(0.001 for millimetres, 0.01 for centimetres, 0.0254 for inches, 1 for metres), and up "z" if z is up`)
}

// isOversizedHouse tells a house in centimetres or inches from a tower, which has a small
// roof, from a city, which is mostly low, and from a hill, which has no walls.
func isOversizedHouse(loaded *Mesh) bool {
	size := loaded.High.Sub(loaded.Low)
	if size[2] <= towerM {
		return false
	}
	planM2 := float64(size[0]) * float64(size[1])
	perimeterM := 2 * float64(size[0]+size[1])
	return loaded.RoofArea(towerM) > max(towerM*towerM, planM2/4) && loaded.WallArea() > perimeterM*towerM/2
}

func (m *Model) checkOrigin(loaded *Mesh) error {
	gapM := func(axis int, shiftM float64) float64 {
		return max(0, m.Scale*float64(loaded.Low[axis])+shiftM, -m.Scale*float64(loaded.High[axis])-shiftM)
	}
	asideM := math.Hypot(gapM(0, 0), gapM(1, 0))
	widthM := m.Scale * float64(loaded.High.Sub(loaded.Low).Vec2().Len())
	// Altitudes in the file are right with a height, or with an above that takes them off again.
	aloftM := min(gapM(2, 0), gapM(2, m.AboveM))
	var where string
	switch {
	case asideM > max(maxAsideM, widthM):
		where = length(asideM) + " from its origin, as if in map coordinates"
	case aloftM > maxAloftM && !m.HasHeight:
		where = length(aloftM) + " above or below its origin, as if with altitudes or at a wrong scale"
	default:
		return nil
	}
	return errors.New("it lies " + where + `: give origin "base" to stand it here, or "file" to leave it`)
}

func length(metres float64) string {
	if metres < 1000 {
		return strconv.FormatFloat(metres, 'f', 0, 64) + " m"
	}
	return strconv.FormatFloat(metres/1000, 'f', 1, 64) + " km"
}
