package source

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"gnomon/internal/format"
	"gnomon/internal/format/gdal"
	"gnomon/internal/format/xyz"
	"gnomon/internal/tiling/pyramid"
)

// eachMosaic is eachSource for a role that may have rasters. It first joins those that abut into one layer.
func (o *opener) eachMosaic(role format.Role, values []string, add func(*format.Layer) error) error {
	// A run is one pyramid, or consecutive rasters with the same options.
	var runs [][]*format.Layer
	err := o.eachSource(role, values, func(layer *format.Layer) error {
		if last := len(runs) - 1; last >= 0 && mayJoin(runs[last][0], layer) {
			runs[last] = append(runs[last], layer)
		} else {
			runs = append(runs, []*format.Layer{layer})
		}
		return nil
	})
	if err != nil {
		return err
	}
	for _, run := range runs {
		layers, err := o.join(run)
		if err != nil {
			return layerError(role, run[0], err)
		}
		for _, layer := range layers {
			if err := add(layer); err != nil {
				return layerError(role, layer, err)
			}
		}
	}
	return nil
}

// layerError names the member of a mosaic that is at fault, or else the layer.
func layerError(role format.Role, layer *format.Layer, err error) error {
	if failed, is := errors.AsType[*gdal.PathError](err); is {
		return flagError(role, failed.Path, failed.Err)
	}
	return flagError(role, layer.Name(), err)
}

// mayJoin reports whether both layers are one raster each, with the same options.
func mayJoin(a, b *format.Layer) bool {
	options := func(layer *format.Layer) string {
		return fmt.Sprint(layer.CRS, layer.Vertical, layer.NoData, layer.Foliage)
	}
	return len(a.Rasters) == 1 && len(b.Rasters) == 1 && options(a) == options(b)
}

// join makes one layer of each set of rasters that abut. It has the name of its first member.
func (o *opener) join(run []*format.Layer) (layers []*format.Layer, err error) {
	if len(run) == 1 {
		return run, nil
	}
	all := gdal.Rasters{CRS: run[0].CRS}
	for _, layer := range run {
		all.Paths = append(all.Paths, layer.Rasters[0])
	}
	mosaics, err := o.converter().Mosaics(o.ctx, all)
	for _, members := range mosaics {
		first := run[members[0]]
		for _, member := range members[1:] {
			first.Rasters = append(first.Rasters, all.Paths[member])
		}
		layers = append(layers, first)
	}
	return layers, err
}

func (o *opener) converter() *gdal.Converter {
	return &gdal.Converter{Folder: o.cache.Conversions, Progress: os.Stderr}
}

func rastersOf(layer *format.Layer) gdal.Rasters {
	return gdal.Rasters{Paths: layer.Rasters, CRS: layer.CRS}
}

// openConverted gives a layer the tiles that its rasters were converted into.
func (o *opener) openConverted(layer *format.Layer, converted gdal.Tiles) error {
	p, err := xyz.OpenKnown(os.DirFS(converted.Folder))
	if err != nil {
		return err
	}
	stored, _ := os.ReadFile(filepath.Join(converted.Folder, pyramid.CeilingsName))
	p.Ceilings, _ = pyramid.DecodeCeilings(stored) // without them, they are found from the tiles
	p.Name = layer.Name()
	p.Focus = &converted.InitialView
	layer.Tiles = p
	o.record(p.Edition, p.Credit)
	return nil
}
