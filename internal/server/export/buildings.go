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

// writeBuildings writes those in the area, and those outside it whose shadows reach it.
func (e *exporter) writeBuildings() error {
	lowM, err := e.lowestGroundM()
	if err != nil {
		return err
	}
	return walk([]globe.Address{{}}, func(address globe.Address) (below []globe.Address, err error) {
		tile, err := e.world.Buildings.Tile(e.ctx, address)
		if err != nil {
			return nil, err
		}
		tile = tile.Without(func(f *scene.Feature) bool {
			return e.gapM(squareOver(&f.Box)) > scene.ReachM(f.Prism.TopM)
		})
		tile.Links = slices.DeleteFunc(slices.Clone(tile.Links), func(link scene.Link) bool { return !e.needs(&link, lowM) })
		for _, link := range tile.Links {
			below = append(below, link.Address)
		}
		return below, e.write("tiles/buildings/"+address.String(), wire.Encode(tile))
	})
}

// lowestGroundM bounds the area's ground from below.
func (e *exporter) lowestGroundM() (float64, error) {
	const maxTiles = 64
	zoom := tiling.UsualVectorZoom
	for e.Area.Count(zoom) > maxTiles {
		zoom--
	}
	lowestM := math.Inf(1)
	for tile := range e.Area.Tiles(zoom) {
		lowM, _, err := e.world.Buildings.GroundBounds(e.ctx, tile)
		if err != nil {
			return 0, err
		}
		lowestM = min(lowestM, lowM)
	}
	return lowestM, nil
}

// needs reports whether the buildings behind a link may cast into the area, whose ground is no lower than lowM.
func (e *exporter) needs(link *scene.Link, lowM float64) bool {
	// A box over a large tile says little on the map, and no building sticks out of a tile by that much.
	if link.Address.Z < scene.MinContentZoom {
		return e.gapM(link.Address.Area()) <= scene.MaxReachM+scene.MinReachM
	}
	square := squareOver(&link.Box)
	gapM := e.gapM(square)
	if gapM > scene.ReachM(link.TallestM) {
		return false
	}
	if !e.online || gapM <= scene.MinReachM {
		return true
	}
	// The public services are asked only for what the real sun can stand behind.
	riseM := globe.PlaceOf(link.Box.Centre).Height + link.Box.HalfM[2] - lowM
	return e.mayHideSun(square, mgl64.RadToDeg(math.Atan2(riseM, gapM)))
}

// mayHideSun reports whether the sun is ever under some elevation in the direction of a square, from the area.
func (e *exporter) mayHideSun(square globe.Area, elevation float64) bool {
	const (
		step = 0.5
		// floor is the dip of the horizon from the highest summit, and refraction.
		floor = -4
	)
	from := e.Area
	turns := math.Round(square.Left - from.Left)
	// The ways from the area to the square fill a rectangle, whose corners bound their azimuths.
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
		if sun.YearBand.MinElevation(lat, middle+turn, floor) < elevation {
			return true
		}
	}
	return false
}

// gapM is no more than the distance between the area and another that is near it.
func (e *exporter) gapM(other globe.Area) float64 {
	const shrinkage = 0.98 // covers the Earth's flattening, and the map's change of scale on the way
	nearestY := min(max(other.Top, e.Area.Top), e.Area.Bottom)
	return shrinkage * raycast.Gap(other, e.Area) * mapWidthM(nearestY)
}

// mapWidthM is the length of the parallel at a position down the unit map.
func mapWidthM(y float64) float64 {
	return math.Ldexp(globe.AddressAt(globe.MaxZoom, 0, y).WidthM(), globe.MaxZoom)
}

// squareOver returns the part of the map under a box of a few kilometres at most.
func squareOver(box *globe.Box) globe.Area {
	centre := globe.PlaceOf(box.Centre)
	x, y := globe.MercatorOf(centre.Lon, centre.Lat)
	half := max(box.HalfM[0], box.HalfM[1]) / mapWidthM(y)
	return globe.Area{Left: x, Top: y, Right: x, Bottom: y}.Grown(half)
}
