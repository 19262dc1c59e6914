package raycast

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/globe/terrain"
)

// farField extends parallel profiles through the tiles beyond a lattice, with only the points that can be a horizon.
// Heights are above the plane that touches the Earth at the lattice's middle, and distances count from there.
type farField struct {
	marcher *Marcher
	// The lattice's extent and cell on the map, how far it reaches from its middle, and the heights of its sensors.
	area        globe.Area
	cell        float64
	radiusM     float64
	lowM, highM float64

	// legs follow a line of the plane through the middle. Each profile takes the same path, shifted on the map.
	legs     []leg
	origin   mapPoint
	minSlope float64
	// isBounding keeps the points that are within their bend of being a horizon.
	isBounding bool

	// The rest is the state of one profile. No horizon is lower than the line of this slope, and this height at 0.
	slope, heightM float64
	startM, stepM  float64
	exitM          float64
	points         []profilePoint
}

type leg struct {
	segment
	fromM, toM float64
	// highM is the height above the sea that no profile exceeds along it. It is NaN until it is needed.
	highM float64
}

// aim turns to a level world direction from the middle. Nothing below minSlope is of interest.
func (f *farField) aim(middle, level mgl64.Vec3, minSlope float64) {
	// The path of the lowest sun from the highest summit sinks this far below the plane.
	const maxDipM = 50_000
	ray := globe.Ray{Origin: middle.Sub(level.Mul(f.radiusM)), Direction: level}
	f.origin = mapPointOf(globe.PlaceOf(ray.Origin))
	f.minSlope = minSlope
	f.legs = f.legs[:0]
	fromM := -f.radiusM
	for s := range segments(ray, maxDipM) {
		toM := s.endM - f.radiusM
		f.legs = append(f.legs, leg{*s, fromM, toM, math.NaN()})
		if toM > f.radiusM && f.hasLeftTerrain(&f.legs[len(f.legs)-1], f.lowM+minSlope*toM-math.Abs(minSlope)*f.radiusM) {
			break
		}
		fromM = toM
	}
}

// hasLeftTerrain reports whether a ray that has some height at the end of a leg is above all terrain.
func (f *farField) hasLeftTerrain(l *leg, zM float64) bool {
	return f.origin.heightM+l.start.heightM+l.riseM+zM > globe.HighestGroundM
}

// extend adds to a profile, whose last point is at exit on the map, and whose step 0 is at startM.
func (f *farField) extend(points []profilePoint, exit mapPoint, startM, stepM float64) []profilePoint {
	last := points[len(points)-1]
	f.points = points
	f.startM, f.stepM = startM, stepM
	f.exitM = startM + float64(last.step)*stepM
	f.slope = f.minSlope
	// A ray from between two profiles may pass under this one's last point.
	f.heightM = float64(last.zM-last.floorM) - f.slope*f.exitM

	var origin mapPoint
	isPlaced := false
	for i := range f.legs {
		l := &f.legs[i]
		if l.toM <= f.exitM {
			continue
		}
		share := max(0, (f.exitM-l.fromM)/(l.toM-l.fromM))
		if !isPlaced {
			offset := l.at(share)
			origin = mapPoint{exit.x - offset.x, exit.y - offset.y, f.origin.heightM}
			isPlaced = true
		}
		if math.IsNaN(l.highM) {
			l.highM = f.highestAlong(l)
		}
		start := origin.plus(l.start)
		if f.lowestM(l, start.heightM, share, 1) <= l.highM {
			f.follow(l, start, share)
		}
		if f.hasLeftTerrain(l, f.heightM+f.slope*l.toM) || f.isAllDark() {
			break
		}
	}
	return f.points
}

// highestAlong takes the tops of the tiles that the lattice passes over, as it is moved along a leg.
func (f *farField) highestAlong(l *leg) float64 {
	start := f.origin.plus(l.start)
	swept := globe.Area{
		Left: start.x + min(0, l.x), Top: start.y + min(0, l.y), Right: start.x + max(0, l.x), Bottom: start.y + max(0, l.y),
	}
	highM := l.iceM
	f.marcher.eachLeaf(swept.Grown(math.Hypot(f.area.Right-f.area.Left, f.area.Bottom-f.area.Top)/2), func(n *node) bool {
		highM = max(highM, n.highM)
		return true
	})
	return highM
}

// lowestM returns the height above the sea under which no horizon lies, between two shares of a leg.
// planeM is the plane's height above the sea at the leg's start.
func (f *farField) lowestM(l *leg, planeM, from, to float64) float64 {
	riseM := l.riseM + f.slope*(l.toM-l.fromM)
	return planeM + f.heightM + f.slope*l.fromM + lower(riseM*from, riseM*to)
}

// follow adds the points of one leg, from a share of it on.
func (f *farField) follow(l *leg, start mapPoint, share float64) {
	f.marcher.eachCrossing(start, &l.segment, share, func(leaf *node, start mapPoint, from, to float64) bool {
		if f.lowestM(l, start.heightM, from, to) <= leaf.highM {
			f.cross(leaf, l, start, from, to)
		}
		return true
	})
	if !math.IsInf(l.iceM, -1) {
		f.add(l.toM, l.iceM-start.heightM-l.riseM, 0)
	}
}

// cross adds the points where a leg leaves each cell of a tile, but skips the blocks that are too low.
func (f *farField) cross(leaf *node, l *leg, start mapPoint, share, end float64) {
	tile := f.marcher.tileOf(leaf)
	mipmap, grid := tile.mipmap(), tile.grid.Occluder()
	column, row := leaf.cell(start.x, start.y)
	across, down := l.x*leaf.cellsPerMap, l.y*leaf.cellsPerMap
	perColumn, perRow := l.perX/leaf.cellsPerMap, l.perY/leaf.cellsPerMap
	// The ground between two profiles strays from them by up to this share of its rises over a cell.
	var bends float64
	if f.isBounding {
		bends = f.cell * leaf.cellsPerMap / 4
	}
	for level := uint(startLevel); share < end; {
		i := min(max(int(column+across*share+math.Copysign(nudgeCells, across)), 0), terrain.GridSide-2)
		j := min(max(int(row+down*share+math.Copysign(nudgeCells, down)), 0), terrain.GridSide-2)
		exitAt := func(level uint) float64 {
			toColumn := (float64((i>>(level&63)+1-l.west)<<(level&63)) - column) * perColumn
			toRow := (float64((j>>(level&63)+1-l.north)<<(level&63)) - row) * perRow
			return lower(lower(toColumn, toRow), end)
		}
		for {
			b := mipmap.block(level, i>>(level&63), j>>(level&63))
			bendM := bends * float64(higher(b.risesM[0]+b.risesM[1], b.risesM[2]+b.risesM[3]))
			exit := exitAt(level)
			if float64(b.highM)+bendM < f.lowestM(l, start.heightM, share, exit) {
				level = min(level+1, lastLevel)
			} else if level > firstLevel {
				level--
				continue
			} else {
				exit = exitAt(0)
				zM := grid.Sample(column+across*exit, row+down*exit) - start.heightM - l.riseM*exit
				f.add(l.fromM+(l.toM-l.fromM)*exit, zM, bendM)
			}
			if exit <= share {
				return // a tile that failed to load has no cells here
			}
			share = exit
			break
		}
	}
}

// add keeps a point if it may be a horizon. Every sensor's horizon is then at least as high as it is from the highest.
func (f *farField) add(alongM, zM, bendM float64) {
	boundM := f.heightM + f.slope*alongM
	step := float32((alongM - f.startM) / f.stepM)
	if zM+bendM <= boundM || step <= f.points[len(f.points)-1].step {
		return
	}
	f.points = append(f.points, profilePoint{step: step, zM: float32(zM), floorM: float32(bendM)})
	zM -= bendM
	if zM <= boundM {
		return
	}
	if !f.isBounding {
		riseM := zM - f.highM
		f.slope = greater(f.slope, lower(riseM/(alongM+f.radiusM), riseM/(alongM-f.exitM+f.stepM)))
	}
	f.heightM = zM - f.slope*alongM
}

// isAllDark reports whether even the highest sensor is far under the lowest ray, when only that one is of interest.
func (f *farField) isAllDark() bool {
	const marginM = 100
	return f.isBounding && f.heightM-math.Abs(f.slope)*f.radiusM > f.highM+marginM
}
