package footprints

import (
	"cmp"
	"errors"
	"slices"

	"github.com/tidwall/rtree"

	"gnomon/scene"
)

const (
	// minCoveredShare of an outline must lie under parts for them to replace it. Mappers leave slivers.
	minCoveredShare = 0.9
	// maxOverhangM is how far a part may reach beyond the outline that it belongs to.
	maxOverhangM = 5
	scanlines    = 32
	// The parts' corners that may be visited: some to start with, and more for each footprint.
	baseCornerVisits         = 1 << 20
	cornerVisitsPerFootprint = 64
)

var errStacked = errors.New("too many buildings and parts lie on top of each other")

// ResolveParts drops the outlines that their parts cover, in place and keeping the order.
// A part with neither height nor levels takes the height of its outline.
func ResolveParts(list []scene.Footprint) ([]scene.Footprint, error) {
	markParts(list)
	var index rtree.RTreeG[*scene.Footprint]
	for i := range list {
		if list[i].Part {
			box := boundsOf(list[i].Polygons...)
			index.Insert(box.low, box.high, &list[i])
		}
	}
	if index.Len() == 0 {
		return list, nil
	}

	visitsLeft := baseCornerVisits + cornerVisitsPerFootprint*len(list)
	var parts []*scene.Footprint
	for i := range list {
		outline := &list[i]
		if outline.Part {
			continue
		}
		box := boundsOf(outline.Polygons...)
		reach := box.grown(maxOverhangM)
		parts = parts[:0]
		index.Search(box.low, box.high, func(low, high [2]float64, part *scene.Footprint) bool {
			visitsLeft--
			// One that starts at the outline's roof, such as a dome, adds to it.
			isAbove := part.MinHeightM >= outline.HeightM && !outline.Guessed
			if reach.holds(bounds{low, high}) && !isAbove {
				parts = append(parts, part)
				visitsLeft -= len(part.Polygons[0][0])
			}
			return true
		})
		if visitsLeft < 0 {
			return nil, errStacked
		}
		if len(parts) > 0 && coveredShare(outline, box, parts) >= minCoveredShare {
			bequeath(outline, parts)
			outline.Polygons = nil
		}
	}
	return slices.DeleteFunc(list, func(f scene.Footprint) bool { return f.Polygons == nil }), nil
}

// markParts finds those of Overture's outlines, since nothing but their layer marks them.
func markParts(list []scene.Footprint) {
	var outlines rtree.RTreeG[struct{}]
	for i := range list {
		if list[i].HasParts {
			reach := boundsOf(list[i].Polygons...).grown(maxOverhangM)
			outlines.Insert(reach.low, reach.high, struct{}{})
		}
	}
	if outlines.Len() == 0 {
		return
	}
	for i := range list {
		f := &list[i]
		if f.Part || f.HasParts {
			continue
		}
		box := boundsOf(f.Polygons...)
		triesLeft := cornerVisitsPerFootprint
		outlines.Search(box.low, box.high, func(low, high [2]float64, _ struct{}) bool {
			f.Part = bounds{low, high}.holds(box)
			triesLeft--
			return !f.Part && triesLeft > 0
		})
	}
}

// bequeath gives an outline's name and height to those of its parts that have none.
func bequeath(outline *scene.Footprint, parts []*scene.Footprint) {
	for _, part := range parts {
		isInside := func() bool {
			// A neighbour's part may lie within the outline's bounds.
			return coveredShare(part, boundsOf(part.Polygons...), []*scene.Footprint{outline}) > 0.5
		}
		if part.Name == "" && outline.Name != "" && isInside() {
			part.Name = outline.Name
		}
		if !part.Heightless || outline.Heightless || outline.HeightM <= part.MinHeightM {
			continue
		}
		if isInside() {
			part.HeightM = outline.HeightM
			part.AboveSea = outline.AboveSea
			part.Heightless = false
		}
	}
}

// crossing is where a scanline enters a polygon, with a step of 1, or leaves it, with -1.
type crossing struct {
	lon                     float64
	subjectStep, othersStep int
}

// coveredShare measures how much of a footprint lies under others, along lines of latitude.
func coveredShare(subject *scene.Footprint, box bounds, others []*scene.Footprint) float64 {
	var whole, covered float64
	var crossings []crossing
	for line := range scanlines {
		lat := box.low[1] + (box.high[1]-box.low[1])*(float64(line)+0.5)/scanlines
		crossings = appendCrossings(crossings[:0], subject, lat, crossing{subjectStep: 1})
		for _, other := range others {
			crossings = appendCrossings(crossings, other, lat, crossing{othersStep: 1})
		}
		slices.SortFunc(crossings, byLongitude)
		inSubject, inOthers := 0, 0
		for i, next := range crossings {
			if inSubject > 0 {
				width := next.lon - crossings[i-1].lon
				whole += width
				if inOthers > 0 {
					covered += width
				}
			}
			inSubject += next.subjectStep
			inOthers += next.othersStep
		}
	}
	if whole == 0 {
		return 0
	}
	return covered / whole
}

func byLongitude(a, b crossing) int { return cmp.Compare(a.lon, b.lon) }

// appendCrossings gives entries the steps of a pattern, and exits the opposite.
func appendCrossings(crossings []crossing, f *scene.Footprint, lat float64, entry crossing) []crossing {
	for _, polygon := range f.Polygons {
		first := len(crossings)
		for _, ring := range polygon {
			for i, a := range ring {
				b := ring[(i+1)%len(ring)]
				if a[1] > lat != (b[1] > lat) {
					entry.lon = a[0] + (lat-a[1])/(b[1]-a[1])*(b[0]-a[0])
					crossings = append(crossings, entry)
				}
			}
		}
		slices.SortFunc(crossings[first:], byLongitude)
		for i := first + 1; i < len(crossings); i += 2 {
			crossings[i].subjectStep *= -1
			crossings[i].othersStep *= -1
		}
	}
	return crossings
}
