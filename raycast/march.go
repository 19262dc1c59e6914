package raycast

import (
	"iter"
	"math"

	"gnomon/globe"
)

// mapPoint is a position on the unit Web Mercator map, and a height.
type mapPoint struct {
	x, y, heightM float64
}

func mapPointOf(place globe.Place) mapPoint {
	x, y := globe.MercatorOf(place.Lon, place.Lat)
	return mapPoint{x, y, place.Height}
}

func (p mapPoint) place() globe.Place {
	lon, lat := globe.LonLatOf(p.x, p.y)
	return globe.Place{Lon: lon, Lat: lat, Height: p.heightM}
}

// wrapped brings a position onto the map: round the antimeridian, or back from a polar cap.
func wrapped(x, y float64) (float64, float64) {
	return x - math.Floor(x), lower(greater(y, 0), 1-nudgeMap)
}

func (p mapPoint) plus(offset mapPoint) mapPoint {
	return mapPoint{p.x + offset.x, p.y + offset.y, p.heightM + offset.heightM}
}

// segment is a part of a ray that is short enough to be taken as straight in map position and height.
type segment struct {
	// origin is where the first segment starts, and start is relative to that.
	origin, start mapPoint
	// endM is the distance along the ray to its end.
	endM float64
	// The changes over the segment, and terms derived from them for the inner loops.
	x, y, riseM       float64
	absX, absY, sinkM float64
	perX, perY        float64
	// west and north are 1 if it heads that way, or else 0.
	west, north int
	// iceM is the height of the polar cap that it ends over, or −∞. onMap says that part of it is over no cap.
	iceM  float64
	onMap bool
}

func (s *segment) at(share float64) mapPoint {
	return s.start.plus(mapPoint{s.x * share, s.y * share, s.riseM * share})
}

// maxDeviationRadians is how far a segment may lie from its ray, as seen from the ray's origin.
// The sun moves this far in a seventh of a second.
const maxDeviationRadians = 1e-5

// segments follows a ray from some distance on, until it is below all terrain, or is climbing and marginM above it all.
func segments(ray globe.Ray, fromM, marginM float64) iter.Seq[*segment] {
	return func(yield func(*segment) bool) {
		place := globe.PlaceOf(ray.At(fromM))
		origin := mapPointOf(place)
		// The nearer a line is to a pole, the more it bends on the map.
		unitM := 8 * globe.EquatorRadiusM * maxDeviationRadians * max(0.08, math.Cos(place.Lat*math.Pi/180))
		s := segment{origin: origin}
		from := origin
		distanceM := fromM
		for from.heightM > globe.LowestGroundM && (s.riseM <= 0 || from.heightM < globe.HighestGroundM+marginM) {
			startsOnMap := math.Abs(place.Lat) <= globe.MercatorLimit
			distanceM += math.Sqrt(unitM * max(distanceM, unitM))
			place = globe.PlaceOf(ray.At(distanceM))
			to := mapPointOf(place)
			to.x -= math.Round(to.x - from.x)
			// Neither change may be zero, or the share at which the segment leaves a cell would be NaN.
			s.x, s.y = to.x-from.x+1e-30, to.y-from.y+1e-30
			s.endM = distanceM
			s.riseM = to.heightM - from.heightM
			s.start = mapPoint{from.x - origin.x, from.y - origin.y, from.heightM - origin.heightM}
			s.absX, s.absY = math.Abs(s.x), math.Abs(s.y)
			s.sinkM = min(0, s.riseM)
			s.perX, s.perY = 1/s.x, 1/s.y
			s.west, s.north = int(math.Float64bits(s.x)>>63), int(math.Float64bits(s.y)>>63)
			s.iceM, s.onMap = math.Inf(-1), true
			if math.Abs(place.Lat) > globe.MercatorLimit {
				s.iceM, s.onMap = globe.CapHeightM(place.Lat), startsOnMap
			}
			if !yield(&s) {
				return
			}
			from = to
		}
	}
}

// Blocked reports whether a ray from above the terrain hits it.
func (m *Marcher) Blocked(ray globe.Ray) bool {
	m.refocus(mapPointOf(globe.PlaceOf(ray.Origin)).focus())
	return m.blockedBetween(ray, 0, math.Inf(1))
}

// blockedBetween is Blocked with the present focus, for a ray that is known to be clear outside two distances.
func (m *Marcher) blockedBetween(ray globe.Ray, fromM, toM float64) bool {
	for s := range segments(ray, fromM, 0) {
		// Marching skips gentle ground, so it must start above that.
		if fromM > 0 && s.start == (mapPoint{}) && s.onMap && m.clearanceM(s.origin) < 0 || m.hits(s.origin, s) {
			return true
		}
		if s.endM > toM {
			break
		}
	}
	return false
}

// nudgeMap carries a ray over the edge of a tile: it is a few thousandths of nudgeM.
const nudgeMap = 1e-14

// hits marches one segment of the ray from an origin, tile by tile.
func (m *Marcher) hits(origin mapPoint, s *segment) bool {
	p := origin.plus(s.start)
	if p.heightM+s.riseM < s.iceM {
		return true
	}
	return !m.eachCrossing(p, s, 0, func(leaf *node, p mapPoint, share, exit float64) bool {
		if p.heightM+s.riseM*share+s.sinkM*(exit-share) > leaf.highM {
			return true
		}
		mipmap := m.tileOf(leaf).mipmap()
		column, row := leaf.cell(p.x, p.y)
		return !mipmap.hits(column, row, p.heightM, s, leaf.cellsPerMap, share, exit)
	})
}

// eachCrossing visits the tiles under a segment from a share of it on, until visit returns false, as it then does too.
// visit gets the segment's start on the tile's side of the antimeridian, and the shares at which it enters and leaves.
func (m *Marcher) eachCrossing(
	start mapPoint, s *segment, share float64, visit func(leaf *node, start mapPoint, share, exit float64) bool,
) bool {
	for share < 1 && s.onMap {
		x := start.x + s.x*share + math.Copysign(nudgeMap, s.x)
		y := start.y + s.y*share + math.Copysign(nudgeMap, s.y)
		if y < 0 || y >= 1 {
			break
		}
		if x < 0 || x >= 1 {
			start.x -= math.Floor(x)
			x -= math.Floor(x)
		}
		leaf := m.leafAt(x, y)
		width := leaf.Right - leaf.Left
		exitX := (leaf.Right - width*float64(s.west) - start.x) * s.perX
		exitY := (leaf.Bottom - width*float64(s.north) - start.y) * s.perY
		exit := lower(lower(exitX, exitY), 1)
		if !visit(leaf, start, share, exit) {
			return false
		}
		share = exit
	}
	return true
}

// clearanceM returns a point's height above the terrain or, if it is over the highest point of its tile, above that.
func (m *Marcher) clearanceM(p mapPoint) float64 {
	p.x -= math.Floor(p.x)
	leaf := m.leafAt(p.x, p.y)
	if p.heightM > leaf.highM {
		return p.heightM - leaf.highM
	}
	return p.heightM - m.occluderM(p.x, p.y)
}

// occluderM returns the height of the ground that casts shadows.
func (m *Marcher) occluderM(x, y float64) float64 {
	leaf := m.leafAt(x, y)
	grid := m.tileOf(leaf).grid.Occluder()
	return grid.Sample(leaf.cell(x, y))
}
