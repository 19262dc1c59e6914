package scene

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
)

// This file finds the true ground beside a building where the terrain is a digital surface model. Such a model shows
// the building as a block: a step up of about its height at one wall, and a like step down on the far side, perhaps
// beyond the roofs next door. A slope, a hilltop, a terrace and the edge of a cliff do not look like that.
const (
	minStepM = 2.5
	// The step must be under way this far from the wall, and over by the second distance.
	stepStartM, stepEndM = 3, 8
	// maxStreetSlope tells the ground from the ramp between two cells.
	maxStreetSlope = 0.5
	// One wall is probed for each of this many facings.
	facings = 8
	// Walls face opposite ways if the cosine between their normals is less.
	oppositeCosine = -0.7
)

// profileM has the distances from a wall at which the terrain is sampled.
var profileM = [...]float64{1, 2, 3, 4, 6, stepEndM, 12, 16, 24, 32, 48}

// wall is an edge of an outer ring, in longitude and latitude.
type wall struct {
	from, to mgl64.Vec2
	// normal points outwards, east and north, and perMetre is a metre of it in degrees.
	normal, perMetre mgl64.Vec2
	lengthM          float64
}

// transect is the terrain along a wall's normal, at a distance outside it.
type transect func(outM float64) float64

func (w *wall) transect(share float64, groundM GroundFunc) transect {
	start := w.from.Add(w.to.Sub(w.from).Mul(share))
	return func(outM float64) float64 {
		at := start.Add(w.perMetre.Mul(outM))
		return groundM(at[0], at[1])
	}
}

// groundBesideM returns the lowest ground at the foot of a building that the terrain has as a block, or else +Inf.
func groundBesideM(f *Footprint, groundM GroundFunc) float64 {
	lowestM := math.Inf(1)
	if f.HeightM < minStepM {
		return lowestM
	}
	walls := longestWalls(f.Polygons)
	isBlock := false
	for i := range walls {
		near := &walls[i]
		across := near.transect(0.5, groundM)
		insideM := across(-stepStartM)
		dropM := insideM - across(stepStartM)
		if dropM < minStepM {
			continue
		}
		footM, found := f.footM(across, stepEndM)
		if !found || dropM < (insideM-footM)/2 {
			continue
		}
		lowestM = min(lowestM, f.lowestFootM(near, footM, groundM))
		isBlock = isBlock || slices.ContainsFunc(walls, func(far wall) bool {
			if near.normal.Dot(far.normal) > oppositeCosine {
				return false
			}
			farFootM, found := f.footM(far.transect(0.5, groundM), math.Inf(1))
			return found && math.Abs(farFootM-footM) < max(insideM-footM, insideM-farFootM)*2/3
		})
	}
	if !isBlock {
		return math.Inf(1)
	}
	return lowestM
}

// lowestFootM extrapolates the slope along a wall's foot to its ends, where a transect might miss the block.
func (f *Footprint) lowestFootM(w *wall, middleM float64, groundM GroundFunc) float64 {
	const probed = 0.7 // of the way from the middle to an end
	lowestM := middleM
	for _, side := range [...]float64{-0.5, 0.5} {
		footM, found := f.footM(w.transect(0.5+side*probed, groundM), stepEndM)
		fallM := (middleM - footM) / probed
		if found && fallM < maxStreetSlope*w.lengthM/2 {
			lowestM = min(lowestM, middleM-fallM)
		}
	}
	return lowestM
}

// footM returns the height of the ground at the foot of a wall. It looks within reachM for gentle ground which,
// extrapolated to the wall, lies about the building's height below the terrain inside the wall. Of several levels,
// such as a podium and a street, it takes the one that fits best.
func (f *Footprint) footM(across transect, reachM float64) (footM float64, found bool) {
	insideM := [...]float64{across(-1), across(-2), across(-4)}
	missM := math.Inf(1)
	for i := 0; i+2 < len(profileM) && (found || profileM[i] <= reachM); i++ {
		nearM, middleM, farM := across(profileM[i]), across(profileM[i+1]), across(profileM[i+2])
		slope := (farM - middleM) / (profileM[i+2] - profileM[i+1])
		atWallM := middleM - slope*profileM[i+1]
		// Three samples must be in line, since the end of a ramp may pass for gentle ground.
		bend := (middleM-nearM)/(profileM[i+1]-profileM[i]) - slope
		if math.Abs(slope) > maxStreetSlope || math.Abs(bend) > maxStreetSlope/2 {
			continue
		}
		stepM := max(insideM[0]+slope, insideM[1]+2*slope, insideM[2]+4*slope) - atWallM
		fits := stepM >= minStepM && (f.Guessed || stepM >= f.HeightM/2 && stepM <= 1.5*f.HeightM+minStepM)
		stepMissM := math.Abs(stepM - f.HeightM)
		if fits && (!found || !f.Guessed && stepMissM < missM-minStepM) {
			footM = atWallM
			missM = stepMissM
			found = true
		}
	}
	return footM, found
}

// longestWalls returns the longest edge of the outer rings for each facing.
func longestWalls(polygons []Polygon) []wall {
	var byFacing [facings]wall
	for _, polygon := range polygons {
		ring := polygon[0]
		scale := mgl64.Vec2{globe.DegreeM * math.Cos(mgl64.DegToRad(ring[0][1])), globe.DegreeM}
		outwards := math.Copysign(1, Area(ring))
		for i, from := range ring {
			to := ring[(i+1)%len(ring)]
			edge := mgl64.Vec2{(to[0] - from[0]) * scale[0], (to[1] - from[1]) * scale[1]}
			lengthM := edge.Len()
			// One that crosses the antimeridian seems to run right round.
			if lengthM == 0 || math.Abs(to[0]-from[0]) > 180 {
				continue
			}
			normal := mgl64.Vec2{edge[1], -edge[0]}.Mul(outwards / lengthM)
			turns := math.Atan2(normal[1], normal[0])/(2*math.Pi) + 1
			slot := &byFacing[int(math.Round(turns*facings))%facings]
			if lengthM > slot.lengthM {
				*slot = wall{from, to, normal, mgl64.Vec2{normal[0] / scale[0], normal[1] / scale[1]}, lengthM}
			}
		}
	}
	return slices.DeleteFunc(byFacing[:], func(w wall) bool { return w.lengthM == 0 })
}
