package source

import (
	"math"
	"os"
	"sync"

	"gnomon/globe"
	"gnomon/internal/demo"
	"gnomon/internal/format/gdal"
	"gnomon/internal/tiling"
	"gnomon/internal/tiling/pyramid"
	"gnomon/internal/tiling/vertical"
)

// terrainSource is one layer: a pyramid, a raster, or a mosaic of rasters.
type terrainSource struct {
	// Source is as the user gave it. Its name is the first file's, or the folder's.
	pyramid.Source
	tiles *pyramid.Pyramid
	// converted says that it is from rasters: unit= and nodata= are applied already, and the tiles are in metres.
	converted bool
	// unitStated says that the user, the band or a vertical CRS gave the heights' unit.
	unitStated bool
	// planUnitM is the horizontal unit of a projected CRS, or else 0.
	planUnitM float64
	// datum is what the CRS says: Ellipsoid if it has three dimensions, SeaLevel if it has a vertical part.
	datum vertical.Datum
	// cellM is the side of a raster's own cell.
	cellM float64
}

// eachTerrain opens the layers of --terrain, lowest first. An error names the flag and the source.
func (o *opener) eachTerrain(add func(terrainSource) error) error {
	return o.eachLayer("--terrain", o.Terrain, func(l layer) error {
		if l.tiles != nil {
			return add(terrainSource{Source: l.Source, tiles: l.tiles, unitStated: l.Vertical.UnitM != 0})
		}
		options := gdal.HeightOptions{
			UnitM:       l.Vertical.UnitM,
			NoData:      l.NoData,
			AboveGround: l.Vertical.Datum == vertical.Ground,
		}
		converted, err := o.converter.Heights(o.ctx, l.rasters, options, o.lowestGround())
		if err != nil {
			return err
		}
		p, err := o.openConverted(l, converted)
		if err != nil {
			return err
		}
		return add(terrainSource{
			Source:     l.Source,
			tiles:      p,
			converted:  true,
			unitStated: converted.UnitStated,
			planUnitM:  converted.PlanUnitM,
			datum:      converted.Datum,
			cellM:      converted.CellM,
		})
	})
}

// eachImagery opens the layers of --imagery, lowest first. An error names the flag and the source.
func (o *opener) eachImagery(add func(*pyramid.Pyramid) error) error {
	return o.eachLayer("--imagery", o.Imagery, func(l layer) error {
		if l.tiles != nil {
			return add(l.tiles)
		}
		if err := l.RefuseOptions("a picture", "unit", "heights", "offset", "nodata"); err != nil {
			return err
		}
		converted, err := o.converter.Pictures(o.ctx, l.rasters)
		if err != nil {
			return err
		}
		p, err := o.openConverted(l, converted)
		if err != nil {
			return err
		}
		return add(p)
	})
}

// eachBuildings takes the sources of --buildings in order. An error names the flag and the source.
func (o *opener) eachBuildings(add func(pyramid.Source) error) error {
	return o.eachSource("--buildings", o.Buildings, add)
}

func (o *opener) openConverted(l layer, converted gdal.Tiles) (*pyramid.Pyramid, error) {
	p, err := pyramid.Folder(l.Name(), os.DirFS(converted.Folder))
	if err != nil {
		return nil, err
	}
	p.SetSight(converted.Sight)
	o.note(p.Edition, p.Credit)
	return p, nil
}

// lowestGround opens the coarse Earth only if a conversion asks about it.
func (o *opener) lowestGround() gdal.LowestGround {
	earth := sync.OnceValues(func() (*tiling.Elevation, error) {
		heights, err := demo.Earth()
		return tiling.NewElevation(heights), err
	})
	return func(area globe.Area) (float64, error) {
		const steps = 16
		elevation, err := earth()
		if err != nil {
			return 0, err
		}
		lowestM := math.Inf(1)
		for i := range (steps + 1) * (steps + 1) {
			x := area.Left + (area.Right-area.Left)*float64(i%(steps+1))/steps
			y := area.Top + (area.Bottom-area.Top)*float64(i/(steps+1))/steps
			grid, err := elevation.FinalGrid(o.ctx, x, y)
			if err != nil {
				return 0, err
			}
			lowestM = min(lowestM, grid.HeightAt(globe.LonLatOf(x, y)))
		}
		return lowestM, nil
	}
}
