package site

import (
	"gnomon/internal/gdal"
	"gnomon/internal/pyramid"
	"gnomon/internal/vertical"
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
	for _, value := range o.Terrain {
		err := o.withSource("--terrain", value, func(source pyramid.Source) error {
			p, err := o.openTiles(source, (*gdal.Converter).Heights)
			if err != nil {
				return err
			}
			return add(terrainSource{Source: source, tiles: p, unitStated: source.Vertical.UnitM != 0})
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// eachImagery opens the layers of --imagery, lowest first. An error names the flag and the source.
func (o *opener) eachImagery(add func(*pyramid.Pyramid) error) error {
	for _, value := range o.Imagery {
		err := o.withSource("--imagery", value, func(source pyramid.Source) error {
			p, err := o.openTiles(source, (*gdal.Converter).Picture)
			if err != nil {
				return err
			}
			return add(p)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// eachBuildings takes the sources of --buildings in order. An error names the flag and the source.
func (o *opener) eachBuildings(add func(pyramid.Source) error) error {
	for _, value := range o.Buildings {
		if err := o.withSource("--buildings", value, add); err != nil {
			return err
		}
	}
	return nil
}
