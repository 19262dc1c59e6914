package export

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/tiling"
	"gnomon/internal/tiling/wire"
	"gnomon/raycast"
	"gnomon/scene"
	"gnomon/sun"
)

// writeBuildings writes the buildings in the area, and those outside it whose shadows can reach it.
func (e *exporter) writeBuildings() error {
	lowM, err := e.lowestGroundM()
	if err != nil {
		return err
	}
	return e.walk([]globe.Address{{}}, func(address globe.Address) (below []globe.Address, err error) {
		tile, err := e.World.DrawnTile(e.ctx, address)
		if err != nil {
			return nil, err
		}
		tile = tile.Without(func(f *scene.Feature) bool {
			return e.gapM(squareOver(&f.Box)) > scene.ReachM(f.HeightM())
		})
		tile.Links = slices.DeleteFunc(slices.Clone(tile.Links), func(link scene.Link) bool {
			return !e.needs(&link, lowM)
		})
		for _, link := range tile.Links {
			below = append(below, link.Address)
		}
		return below, e.write("tiles/buildings/"+address.String(), wire.Encode(tile))
	})
}

// lowestGroundM returns a lower bound of the area's terrain.
func (e *exporter) lowestGroundM() (float64, error) {
	const maxTiles = 64
	zoom := tiling.UsualVectorZoom
	for e.Area.Count(zoom) > maxTiles {
		zoom--
	}
	lowestM := math.Inf(1)
	for tile := range e.Area.Tiles(zoom) {
		lowM, _, err := e.World.Buildings.GroundBounds(e.ctx, tile)
		if err != nil {
			return 0, err
		}
		lowestM = min(lowestM, lowM)
	}
	return lowestM, nil
}

// needs reports whether the buildings behind a link may cast into the area, whose ground is no lower than lowM.
func (e *exporter) needs(link *scene.Link, lowM float64) bool {
	// The box of a large tile projects badly onto the map. In a layer it is measured in space. On the quadtree, the
	// tile's own area is used: no building extends past that by as much as MinReachM.
	if link.Address.IsInLayer() && link.Box.HalfM.Len() > scene.MaxReachM {
		radiusM := (e.Area.Right - e.Area.Left + e.Area.Bottom - e.Area.Top) * globe.MapWidthM(0)
		return link.Box.DistanceM(new(e.Area.Centre().World())) <= radiusM+scene.MaxReachM+globe.HighestGroundM
	}
	if !link.Address.IsInLayer() && link.Address.Z < scene.MinContentZoom {
		return e.gapM(link.Address.Area()) <= scene.MaxReachM+scene.MinReachM
	}
	square := squareOver(&link.Box)
	gapM := e.gapM(square)
	if gapM > scene.ReachM(link.TallestM) {
		return false
	}
	if e.Geocoder == nil || gapM <= scene.MinReachM {
		return true
	}
	// From the public services, fetch only the buildings that the real sun can be behind.
	riseM := globe.PlaceOf(link.Box.Centre).Height + link.Box.HalfM[2] - lowM
	return e.mayHideSun(square, mgl64.RadToDeg(math.Atan2(riseM, gapM)))
}

// mayHideSun reports whether the sun is ever below an elevation in the direction of a square, seen from the area.
func (e *exporter) mayHideSun(square globe.Area, elevation float64) bool {
	const (
		step = 0.5
		// minElevation allows for refraction, and for the dip of the horizon from the highest summit.
		minElevation = -4
	)
	from := e.Area
	turns := math.Round(square.Left - from.Left)
	// The vectors from the area to the square fill a rectangle, whose corners bound their azimuths.
	eastward := [...]float64{square.Left - from.Right - turns, square.Right - from.Left - turns}
	northward := [...]float64{from.Top - square.Bottom, from.Bottom - square.Top}
	middle := mgl64.RadToDeg(math.Atan2(eastward[0]+eastward[1], northward[0]+northward[1]))
	var left, right float64
	for _, east := range eastward {
		for _, north := range northward {
			turn := math.Remainder(mgl64.RadToDeg(math.Atan2(east, north))-middle, 360)
			left = min(left, turn)
			right = max(right, turn)
		}
	}
	lat := square.Centre().Lat
	for turn := left; turn < right+step; turn += step {
		if sun.YearBand.MinElevation(lat, middle+turn, minElevation) < elevation {
			return true
		}
	}
	return false
}

// gapM is a lower bound of the distance between the area and another that is near it.
func (e *exporter) gapM(other globe.Area) float64 {
	const shrinkage = 0.98 // covers the Earth's flattening, and the map's change of scale between them
	_, nearestLat := globe.LonLatOf(0, min(max(other.Top, e.Area.Top), e.Area.Bottom))
	return shrinkage * raycast.Gap(other, e.Area) * globe.MapWidthM(nearestLat)
}

// squareOver returns the part of the map under a box of a few kilometres at most.
func squareOver(box *globe.Box) globe.Area {
	centre := globe.PlaceOf(box.Centre)
	x, y := globe.MercatorOf(centre.Lon, centre.Lat)
	half := max(box.HalfM[0], box.HalfM[1]) / globe.MapWidthM(centre.Lat)
	return globe.Area{Left: x, Top: y, Right: x, Bottom: y}.Grown(half)
}
