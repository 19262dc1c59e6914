package footprints

import (
	"cmp"
	"errors"
	"slices"

	"github.com/paulmach/orb"
	"github.com/tidwall/rtree"

	"gnomon/scene"
)

const (
	// Parts replace an outline if they cover minCoveredShare of it. It is less than 1 because mappers leave slivers.
	minCoveredShare = 0.9
	// maxOverhangM is how far a part may reach beyond the outline that it belongs to.
	maxOverhangM = 5
	scanlines    = 32
	// The search for parts has a budget of corner visits: a base, and more for each footprint.
	baseCornerVisits         = 1 << 20
	cornerVisitsPerFootprint = 64
)

// ResolveParts removes the outlines that are covered by their parts. It works in place, and keeps the order. A part
// with neither height nor levels takes the height of its outline.
func ResolveParts(list []scene.Footprint) ([]scene.Footprint, error) {
	markParts(list)
	var index rtree.RTreeG[*scene.Footprint]
	for i := range list {
		if list[i].Part {
			box := boundsOf(list[i].Polygons...)
			index.Insert(box.Min, box.Max, &list[i])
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
		reach := padded(box, maxOverhangM)
		parts = parts[:0]
		index.Search(box.Min, box.Max, func(low, high [2]float64, part *scene.Footprint) bool {
			visitsLeft--
			// A part that starts at the outline's roof, such as a dome, adds to the outline and does not replace it.
			isAbove := part.MinHeightM >= outline.HeightM && !outline.Guessed
			if reach.Contains(low) && reach.Contains(high) && !isAbove {
				parts = append(parts, part)
				visitsLeft -= len(part.Polygons[0][0])
			}
			return true
		})
		if visitsLeft < 0 {
			return nil, errors.New("too many buildings and parts lie on top of each other")
		}
		if len(parts) > 0 && coveredShare(outline, parts...) >= minCoveredShare {
			for _, part := range parts {
				inherit(part, outline)
			}
			outline.Polygons = nil
		}
	}
	return slices.DeleteFunc(list, func(f scene.Footprint) bool { return f.Polygons == nil }), nil
}

// markParts marks the footprints within an outline that has HasParts. Overture marks its parts only by their layer.
func markParts(list []scene.Footprint) {
	var outlines rtree.RTreeG[struct{}]
	for i := range list {
		if list[i].HasParts {
			reach := padded(boundsOf(list[i].Polygons...), maxOverhangM)
			outlines.Insert(reach.Min, reach.Max, struct{}{})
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
		outlines.Search(box.Min, box.Max, func(low, high [2]float64, _ struct{}) bool {
			reach := orb.Bound{Min: low, Max: high}
			f.Part = reach.Union(box) == reach
			triesLeft--
			return !f.Part && triesLeft > 0
		})
	}
}

// inherit copies an outline's name and height to a part that lacks them.
func inherit(part, outline *scene.Footprint) {
	needsName := part.Name == "" && outline.Name != ""
	needsHeight := part.Heightless && !outline.Heightless && outline.HeightM > part.MinHeightM
	// A neighbour's part may lie within the outline's bounding box.
	if !needsName && !needsHeight || coveredShare(part, outline) <= 0.5 {
		return
	}
	part.Name = cmp.Or(part.Name, outline.Name)
	if needsHeight {
		part.HeightM = outline.HeightM
		part.AboveSea = outline.AboveSea
		part.Heightless = false
	}
}

// crossing is where a scanline enters a polygon, with a step of 1, or leaves it, with a step of -1.
type crossing struct {
	lon       float64
	step      int
	isSubject bool
}

// coveredShare estimates the share of a footprint that others cover, from scanlines along parallels.
func coveredShare(subject *scene.Footprint, others ...*scene.Footprint) float64 {
	box := boundsOf(subject.Polygons...)
	var whole, covered float64
	var crossings []crossing
	for line := range scanlines {
		lat := box.Min[1] + (box.Max[1]-box.Min[1])*(float64(line)+0.5)/scanlines
		crossings = appendCrossings(crossings[:0], subject, lat, true)
		for _, other := range others {
			crossings = appendCrossings(crossings, other, lat, false)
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
			if next.isSubject {
				inSubject += next.step
			} else {
				inOthers += next.step
			}
		}
	}
	if whole == 0 {
		return 0
	}
	return covered / whole
}

func byLongitude(a, b crossing) int { return cmp.Compare(a.lon, b.lon) }

// appendCrossings appends a footprint's crossings of a parallel. Those of each polygon alternately enter and leave it.
func appendCrossings(crossings []crossing, f *scene.Footprint, lat float64, isSubject bool) []crossing {
	for _, polygon := range f.Polygons {
		first := len(crossings)
		for _, ring := range polygon {
			for i, a := range ring {
				b := ring[(i+1)%len(ring)]
				if a[1] > lat != (b[1] > lat) {
					lon := a[0] + (lat-a[1])/(b[1]-a[1])*(b[0]-a[0])
					crossings = append(crossings, crossing{lon, 1, isSubject})
				}
			}
		}
		slices.SortFunc(crossings[first:], byLongitude)
		for i := first + 1; i < len(crossings); i += 2 {
			crossings[i].step = -1
		}
	}
	return crossings
}
