package study

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
)

const (
	// A question within nearDataM of some data is taken to be about it.
	nearDataM = 5000
	// Data that lies this many times its own size away does not meet the swapped question by chance.
	clearSwapSizes = 10
	// coverageZoom has tiles of about 150 km.
	coverageZoom = 8
)

// Coverage is where the user's own data lies. Any of it may be empty.
type Coverage struct {
	Terrain   []globe.Area `json:"terrain"`
	Buildings []globe.Area `json:"buildings"`
}

// Elsewhere says where the user's data is, when a question lies far from it.
type Elsewhere struct {
	// Kind is "terrain", "buildings" or "scene".
	Kind string `json:"kind"`
	// Lon and Lat are the middle of its nearest part, and DistanceM is to that part's edge.
	Lon       float64 `json:"lon"`
	Lat       float64 `json:"lat"`
	DistanceM float64 `json:"distance"`
	// Swapped says that the two would meet if either had its longitude and latitude swapped.
	Swapped bool `json:"swapped"`
	// SurelySwapped says that the data is also too far away, for its size, for that to be chance.
	SurelySwapped bool `json:"-"`
}

// areaOf returns the smallest area that holds some places, going the short way round from the first.
func areaOf(places ...globe.Place) globe.Area {
	left, top := globe.MercatorOf(places[0].Lon, places[0].Lat)
	area := globe.Area{Left: left, Top: top, Right: left, Bottom: top}
	for _, place := range places[1:] {
		x, y := globe.MercatorOf(place.Lon, place.Lat)
		x -= math.Round(x - left)
		area = area.Union(globe.Area{Left: x, Top: y, Right: x, Bottom: y})
	}
	return area
}

// AreasAround returns a few areas that hold some places: one for each region that has any.
func AreasAround(places []globe.Place) (areas []globe.Area) {
	indices := map[globe.Address]int{}
	for _, place := range places {
		point := areaOf(place)
		region := globe.AddressAt(coverageZoom, point.Left, point.Top)
		index, known := indices[region]
		if known {
			areas[index] = areas[index].Union(point)
			continue
		}
		indices[region] = len(areas)
		areas = append(areas, point)
	}
	return areas
}

// Elsewhere returns the data that would meet a question but for swapped axes, or else the
// nearest data if the question is far from all of it, or else nil.
func (s *Study) Elsewhere(question globe.Area) *Elsewhere {
	var nearest *Elsewhere
	for _, found := range []*Elsewhere{
		locate("buildings", s.Coverage.Buildings, question),
		locate("terrain", s.Coverage.Terrain, question),
		locate("scene", AreasAround(s.scenePlaces()), question),
	} {
		if found == nil {
			continue
		}
		if found.Swapped {
			return found
		}
		if nearest == nil || found.DistanceM < nearest.DistanceM {
			nearest = found
		}
	}
	if nearest == nil || nearest.DistanceM <= nearDataM {
		return nil
	}
	return nearest
}

func (s *Study) scenePlaces() (places []globe.Place) {
	for _, placed := range s.job.Models {
		places = append(places, placed.Place)
	}
	for _, building := range s.job.Buildings {
		places = append(places, placeAt(building.Outline()[0]))
	}
	for _, tree := range s.job.Trees {
		places = append(places, globe.Place{Lon: tree.Lon, Lat: tree.Lat})
	}
	return places
}

func locate(kind string, areas []globe.Area, question globe.Area) *Elsewhere {
	if len(areas) == 0 {
		return nil
	}
	found := &Elsewhere{Kind: kind, DistanceM: math.Inf(1)}
	whole := areas[0]
	for _, area := range areas {
		whole = whole.Union(area)
		if distanceM := math.Round(betweenM(area, question)); distanceM < found.DistanceM {
			found.DistanceM = distanceM
			found.Lon = rounded(math.Remainder(area.Centre().Lon, 360), 1e5)
			found.Lat = rounded(area.Centre().Lat, 1e5)
		}
	}
	sizeM := math.Hypot(whole.Right-whole.Left, whole.Bottom-whole.Top) * globe.MapWidthM(whole.Centre().Lat)
	if found.DistanceM > nearDataM && math.Abs(question.Centre().Lon) <= 90 {
		mirrored := swapped(question)
		found.Swapped = slices.ContainsFunc(areas, func(area globe.Area) bool {
			return betweenM(area, mirrored) <= min(nearDataM, found.DistanceM/clearSwapSizes)
		})
	}
	found.SurelySwapped = found.Swapped && found.DistanceM >= clearSwapSizes*sizeM
	return found
}

func swapped(area globe.Area) globe.Area {
	west, north := globe.LonLatOf(area.Left, area.Top)
	east, south := globe.LonLatOf(area.Right, area.Bottom)
	return areaOf(globe.Place{Lon: north, Lat: max(west, -90)}, globe.Place{Lon: south, Lat: min(east, 90)})
}

// betweenM returns the great-circle distance between the nearest edges of two areas.
func betweenM(a, b globe.Area) float64 {
	const meanRadiusM = 6_371_000
	inA := nearestIn(a, b.Centre())
	from := inA.Up()
	to := nearestIn(b, inA).Up()
	return meanRadiusM * math.Atan2(from.Cross(to).Len(), from.Dot(to))
}

func nearestIn(area globe.Area, to globe.Place) (nearest globe.Place) {
	x, y := globe.MercatorOf(to.Lon, to.Lat)
	x -= math.Round(x - (area.Left+area.Right)/2)
	x, y = mgl64.Clamp(x, area.Left, area.Right), mgl64.Clamp(y, area.Top, area.Bottom)
	nearest.Lon, nearest.Lat = globe.LonLatOf(x, y)
	return nearest
}
