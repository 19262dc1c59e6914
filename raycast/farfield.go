package raycast

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/globe/terrain"
)

// farField follows parallel lines through the tiles beyond a lattice, and finds the points that can be a horizon.
// Heights are above the lattice's plane, and distances are along the lines, from abreast of its middle.
type farField struct {
	marcher *Marcher
	// The lattice's cell and half its diagonal, on the map and in metres.
	cell, radius, radiusM float64
	// No sensor is under lowM or over highM.
	lowM, highM float64

	// legs follow a line of the plane through the middle. Each line takes the same path, shifted on the map.
	legs     []leg
	minSlope float64
	// isBounding says that only rays of minSlope matter, but so do points that are within their bend of stopping one.
	isBounding bool

	// The rest is the state of one line. No horizon passes under the ray of this slope, and of this height at 0.
	slope, heightM float64
	fromM          float64
	points         []farPoint
}

type farPoint struct {
	// x and y are on the map.
	x, y, alongM, zM float64
	// bendM bounds how far the ground strays from it, between this line and the next.
	bendM float64
}

type leg struct {
	segment
	fromM, toM float64
	// highM is the height above the sea that no line's ground exceeds along it. It is NaN until it is needed.
	highM float64
}

// aim turns to a level world direction from the middle. Nothing below minSlope is of interest.
func (f *farField) aim(middle, level mgl64.Vec3, minSlope float64, isBounding bool) {
	// The lowest sun, seen from the highest summit, passes over all terrain before the plane is this far above that.
	const maxRiseM = 50_000
	ray := globe.Ray{Origin: middle.Sub(level.Mul(f.radiusM)), Direction: level}
	f.minSlope = minSlope
	f.isBounding = isBounding
	f.legs = f.legs[:0]
	fromM := -f.radiusM
	lowestM := f.lowM - math.Abs(minSlope)*f.radiusM
	for s := range segments(ray, 0, maxRiseM) {
		toM := s.endM - f.radiusM
		f.legs = append(f.legs, leg{*s, fromM, toM, math.NaN()})
		if toM > f.radiusM && isAboveAll(s, lowestM+minSlope*toM) {
			break
		}
		fromM = toM
	}
}

// isAboveAll reports whether some height over the plane, at the end of a leg, is above all terrain.
func isAboveAll(s *segment, zM float64) bool {
	return s.origin.heightM+s.start.heightM+s.riseM+zM > globe.HighestGroundM
}

// scan returns the points of a line between two distances, the first of which it reaches at a position on the map.
// The line is rightM from the middle. The next call overwrites the result.
func (f *farField) scan(x, y, rightM, fromM, toM float64) []farPoint {
	f.points = f.points[:0]
	f.fromM = fromM
	f.slope = f.minSlope
	var origin mapPoint
	for i := range f.legs {
		l := &f.legs[i]
		if l.toM <= fromM {
			continue
		}
		share := 0.0
		if l.fromM <= fromM {
			share = (fromM - l.fromM) / (l.toM - l.fromM)
			offset := l.at(share)
			origin = mapPoint{x - offset.x, y - offset.y, l.origin.heightM + curveDropM(rightM)}
			zM := f.marcher.occluderM(wrapped(x, y)) - origin.heightM - offset.heightM
			f.points = append(f.points, farPoint{x, y, fromM, zM, 0})
			f.heightM = zM - f.slope*fromM
		}
		if math.IsNaN(l.highM) {
			l.highM = f.highestAlong(l)
		}
		start := origin.plus(l.start)
		if f.lowestM(l, start.heightM, share, 1) <= l.highM {
			f.follow(l, start, share, lower(1, (toM-l.fromM)/(l.toM-l.fromM)))
		}
		if l.toM >= toM || isAboveAll(&l.segment, f.heightM+f.slope*l.toM) || f.isAllDark() {
			break
		}
	}
	return f.points
}

// highestAlong takes the tops of the tiles that the lattice passes over, as it is moved along a leg.
func (f *farField) highestAlong(l *leg) float64 {
	start := l.origin.plus(l.start)
	swept := globe.Area{Left: start.x + min(0, l.x), Top: start.y + min(0, l.y)}
	swept.Right, swept.Bottom = swept.Left+l.absX, swept.Top+l.absY
	highM := l.iceM
	f.marcher.eachLeaf(swept.Grown(f.radius), func(leaf *node) bool {
		highM = max(highM, leaf.highM)
		return true
	})
	return highM
}

// lowestM returns the height above the sea under which no horizon lies, between two shares of a leg.
// planeM is the plane's height above the sea at the leg's start.
func (f *farField) lowestM(l *leg, planeM, from, to float64) float64 {
	riseM := l.riseM + f.slope*(l.toM-l.fromM)
	return planeM + f.heightM + f.slope*l.fromM + min(riseM*from, riseM*to)
}

// follow adds the points between two shares of a leg.
func (f *farField) follow(l *leg, start mapPoint, share, end float64) {
	f.marcher.eachCrossing(start, &l.segment, share, func(leaf *node, start mapPoint, from, to float64) bool {
		if f.lowestM(l, start.heightM, from, to) <= leaf.highM {
			f.cross(leaf, l, start, from, lower(to, end))
		}
		return to < end
	})
	if end == 1 && !math.IsInf(l.iceM, -1) {
		f.add(l, &start, 1, l.iceM, 0)
	}
}

// cross adds the points where a leg leaves each cell of a tile. It skips the blocks that are too low or too gentle.
func (f *farField) cross(leaf *node, l *leg, start mapPoint, share, end float64) {
	mipmap := f.marcher.tileOf(leaf).mipmap()
	column, row := leaf.cell(start.x, start.y)
	across, down := l.x*leaf.cellsPerMap, l.y*leaf.cellsPerMap
	perColumn, perRow := l.perX/leaf.cellsPerMap, l.perY/leaf.cellsPerMap
	lengthM := l.toM - l.fromM
	// The ground between two lines strays from them by up to this share of the change of its rise over a cell.
	var bends float64
	if f.isBounding {
		bends = f.cell * leaf.cellsPerMap / 4
	}
	cellAt := func(share float64) (i, j int) {
		i = int(column + across*share + math.Copysign(nudgeCells, across))
		j = int(row + down*share + math.Copysign(nudgeCells, down))
		return min(max(i, 0), terrain.GridSide-2), min(max(j, 0), terrain.GridSide-2)
	}
	exitOf := func(i, j int, level uint) float64 {
		toColumn := (float64((i>>(level&63)+1-l.west)<<(level&63)) - column) * perColumn
		toRow := (float64((j>>(level&63)+1-l.north)<<(level&63)) - row) * perRow
		return min(toColumn, toRow, end)
	}

	for level := uint(startLevel); share < end; {
		i, j := cellAt(share)
		b := mipmap.block(level, i>>(level&63), j>>(level&63))
		exit := exitOf(i, j, level)
		if exit <= share {
			return // a tile that failed to load has no cells here
		}
		maxBendM := bends * float64(b.risesM[0]+b.risesM[1]+b.risesM[2]+b.risesM[3]) / 2
		isLow := float64(b.highM)+maxBendM < f.lowestM(l, start.heightM, share, exit)
		if isLow || b.maxRiseM(&l.segment, leaf.cellsPerMap) < l.riseM+f.slope*lengthM {
			share = exit
			level = min(level+1, startLevel+1)
			continue
		}
		if level > firstLevel {
			level--
			continue
		}
		for share < exit {
			i, j = cellAt(share)
			share = max(exitOf(i, j, 0), share+1e-12)
			northWest, eastM, southM, twistM := mipmap.cell(i, j)
			u, v := column+across*share-float64(i), row+down*share-float64(j)
			heightM := northWest + eastM*u + (southM+twistM*u)*v
			var bendM float64
			if f.isBounding {
				bendM = bends * (mipmap.bendM(i+int(u+0.5), j+int(v+0.5)) + math.Abs(twistM))
			}
			f.add(l, &start, share, heightM, bendM)
		}
	}
}

// add keeps a point if it may be a horizon. Every sensor's horizon is then at least as steep as the highest one's.
func (f *farField) add(l *leg, start *mapPoint, share, heightM, bendM float64) {
	alongM := l.fromM + (l.toM-l.fromM)*share
	zM := heightM - start.heightM - l.riseM*share
	boundM := f.heightM + f.slope*alongM
	if zM+bendM <= boundM {
		return
	}
	f.points = append(f.points, farPoint{start.x + l.x*share, start.y + l.y*share, alongM, zM, bendM})
	if zM <= boundM {
		return
	}
	if riseM := zM - f.highM; !f.isBounding {
		f.slope = max(f.slope, min(riseM/(alongM+f.radiusM), riseM/(alongM-f.fromM)))
	}
	f.heightM = zM - f.slope*alongM
}

// isAllDark reports whether even the highest sensor is far under the only ray that matters.
func (f *farField) isAllDark() bool {
	const marginM = 100
	return f.isBounding && f.heightM-math.Abs(f.slope)*f.radiusM > f.highM+marginM
}
