package tiling

import (
	"context"
	"math"
	"slices"

	"gnomon/globe"
	"gnomon/globe/geoid"
	"gnomon/globe/terrain"
	"gnomon/internal/tiling/coast"
	"gnomon/internal/tiling/plausible"
)

const samplesPerTile = 200

// Probe samples a source's heights, each with the terrain that it would be laid over, for package plausible.
func (s *HeightSource) Probe(ctx context.Context, beneath *Elevation) (samples []plausible.Sample, err error) {
	tiles, err := s.probeTiles(ctx)
	if err != nil {
		return nil, err
	}
	earth := NewElevation(beneath.earth)
	err = eachTile(ctx, s.aboveSea, tiles, func(tile globe.Address, heightsM []float32) error {
		under, err := beneath.Grid(ctx, tile)
		if err != nil {
			return err
		}
		coarse, err := earth.Grid(ctx, tile.Ancestor(min(tile.Z, terrain.CoarseZoom)))
		if err != nil {
			return err
		}
		lons, lats := pixelsOf(tile).centres()
		pixelM := tile.WidthM() / tilePx
		isPlane := hasOneHeight(heightsM)
		for _, pixel := range scatteredPixels(heightsM) {
			lon, lat := lons[pixel%tilePx], lats[pixel/tilePx]
			sample := plausible.Sample{
				Lon:         lon,
				Lat:         lat,
				HeightM:     float64(heightsM[pixel]),
				Slope:       float64(steepestRiseM(heightsM, pixel)) / pixelM,
				IsOnPlane:   isPlane,
				UndulationM: geoid.UndulationM(lon, lat),
				Zone:        coast.CellAt(lon, lat).Zone(),
				Earth:       earthAround(coarse, lon, lat),
			}
			if under.ProvenanceAt(lon, lat) != terrain.Coarse {
				sample.BeneathM = under.HeightAt(lon, lat)
				sample.BeneathCellM = math.Ldexp(pixelM, int(under.Enlarged))
			}
			samples = append(samples, sample)
		}
		return nil
	})
	return samples, err
}

func hasOneHeight(heightsM []float32) bool {
	return len(slices.Compact(slices.DeleteFunc(slices.Clone(heightsM), isNoData))) == 1
}

// scatteredPixels picks a low-discrepancy sample of the pixels that have heights. A fuller tile gives more.
func scatteredPixels(heightsM []float32) (scattered []int) {
	const goldenShare = 0.6180339887498949 // its multiples line up with no row or column
	var pixels []int
	for i, heightM := range heightsM {
		if !isNoData(heightM) {
			pixels = append(pixels, i)
		}
	}
	count := math.Ceil(samplesPerTile * math.Sqrt(float64(len(pixels))/float64(len(heightsM))))
	for i := range int(count) {
		_, share := math.Modf(float64(i+1) * goldenShare)
		scattered = append(scattered, pixels[int(share*float64(len(pixels)))])
	}
	return scattered
}

// earthAround returns the coarse Earth's height at a place, and its range within two cells.
func earthAround(grid *terrain.HeightGrid, lon, lat float64) plausible.Earth {
	const reach = 2
	heightM := grid.HeightAt(lon, lat)
	around := plausible.Earth{HeightM: heightM, LowM: heightM, HighM: heightM}
	column, row := grid.Locate(lon, lat)
	for y := max(int(row+0.5)-reach, 0); y <= min(int(row+0.5)+reach, terrain.GridSide-1); y++ {
		for x := max(int(column+0.5)-reach, 0); x <= min(int(column+0.5)+reach, terrain.GridSide-1); x++ {
			around.LowM = min(around.LowM, float64(grid.HeightsM[y*terrain.GridSide+x]))
			around.HighM = max(around.HighM, float64(grid.HeightsM[y*terrain.GridSide+x]))
		}
	}
	return around
}
