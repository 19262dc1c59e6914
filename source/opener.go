package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"

	"gnomon/globe"
	"gnomon/internal/demo"
	"gnomon/internal/format"
	"gnomon/internal/format/trees"
	"gnomon/internal/tiling"
	"gnomon/internal/tiling/cache"
	"gnomon/internal/tiling/pyramid"
	"gnomon/internal/tiling/upstream"
	"gnomon/scene"
)

// opener fills in a Data and its World during Open. It adds the layers of each kind from the lowest up.
type opener struct {
	Options
	Data
	ctx   context.Context
	cache *format.Cache
	world *tiling.World

	// earth is the coarse global terrain, and terrain is the layers that lie over it.
	earth   *tiling.HeightSource
	terrain []tiling.HeightLayer
	// terrainStamps has the pyramid.Pyramid.Stamp of each layer that the user named.
	terrainStamps []string
	vectors       []*tiling.Vectors
	footprints    []scene.Footprint
	meshes        []*format.Layer
	// trees are planted once the terrain is complete.
	trees []trees.Tree
	// warnings has those that warn has logged.
	warnings []warning
}

func (o *opener) open() error {
	err := o.addBase()
	if err == nil {
		err = o.addOnline()
	}
	if err == nil {
		err = o.eachMosaic(format.Terrain, o.Terrain, o.addTerrain)
	}
	if err == nil {
		err = o.addLidar()
	}
	if err == nil {
		o.world.TerrainIsLocal = !o.Online && !slices.Contains(o.terrainStamps, "")
		err = o.addAllBuildings()
	}
	if err == nil {
		err = o.eachMosaic(format.Trees, o.Trees, o.addTrees)
	}
	if err == nil {
		err = o.plantTrees()
	}
	if err == nil {
		err = o.eachMosaic(format.Imagery, o.Imagery, o.addImagery)
	}
	return err
}

// addBase adds the coarse Earth, and the demo sites if the user has no terrain or buildings to show.
func (o *opener) addBase() (err error) {
	o.record("", demo.EarthCredit)
	o.earth, err = demo.Heights(o.ctx, "earth")
	o.world.Elevation = tiling.NewElevation(o.earth)
	o.world.IsDemo = len(o.Terrain)+len(o.Buildings)+len(o.Lidar) == 0 && !o.Online
	if err != nil || !o.world.IsDemo {
		return err
	}
	o.record("demo", demo.SitesCredit)
	for _, site := range demo.Sites {
		heights, err := demo.Heights(o.ctx, site)
		if err != nil {
			return err
		}
		o.layTerrain(heights)
	}
	baseMap, err := demo.BaseMap(o.ctx)
	o.world.Overlay = tiling.Overlay{baseMap}
	return err
}

func (o *opener) addImagery(layer *format.Layer) error {
	if layer.Tiles == nil {
		if err := layer.RefuseOptions("a picture", "unit", "heights", "offset", "nodata"); err != nil {
			return err
		}
		converted, err := o.converter().Imagery(o.ctx, rastersOf(layer))
		if err != nil {
			return err
		}
		if err := o.openConverted(layer, converted); err != nil {
			return err
		}
	}
	imagery, err := tiling.OpenImagery(o.ctx, layer.Tiles)
	o.world.Overlay = append(o.world.Overlay, imagery)
	o.locate(format.Imagery, focusOf(layer.Tiles))
	return err
}

// eachSource opens the sources of one role in order. An error names the flag and the source.
// An empty file is an error only if all are, since a set of map sheets may have some of open country.
func (o *opener) eachSource(role format.Role, values []string, add func(*format.Layer) error) error {
	open := func(source format.Source) error {
		layer, err := openLayer(o.ctx, format.Request{Source: source, Role: role, Cache: o.cache})
		if err != nil {
			return err
		}
		o.record([]any{role, layer.Options, layer.LayerName, layer.Edition}, source.Credit)
		if layer.Tiles != nil {
			o.record(layer.Tiles.Edition, layer.Tiles.Credit)
		}
		return add(layer)
	}
	var empty []error
	sources := 0
	for _, value := range values {
		for _, match := range expand(value) {
			sources++
			source, err := format.ParseSource(match)
			if err == nil {
				err = open(source)
			}
			if errors.Is(err, format.ErrEmpty) {
				empty = append(empty, flagError(role, source.Name(), err))
			} else if err != nil {
				return flagError(role, source.Name(), err)
			}
		}
	}
	if sources > 0 && len(empty) == sources {
		return empty[0]
	}
	if len(empty) > 0 {
		o.warn("some files are left out", "files", len(empty), "first", empty[0])
	}
	return nil
}

// warning is a message of the log, with its keys and values in turn.
type warning struct {
	Message string
	Details []any
}

// warn logs a warning, and notes it for a later run that finds the source in the cache.
func (o *opener) warn(message string, details ...any) {
	slog.Warn(message, details...)
	for i, detail := range details {
		if cause, isError := detail.(error); isError {
			details[i] = cause.Error()
		}
	}
	o.warnings = append(o.warnings, warning{message, details})
}

// record adds something that determines the tiles to the edition, and a credit for them unless that is empty.
func (o *opener) record(edition any, credit string) {
	o.Edition = pyramid.Digest(nil, o.Edition, edition)
	if credit != "" && !slices.Contains(o.Credits, credit) {
		o.Credits = append(o.Credits, credit)
	}
}

// locate notes where a source lies. The page opens on the last one of buildings, else of terrain, else of imagery.
func (o *opener) locate(role format.Role, area globe.Area) {
	switch role {
	case format.Terrain:
		o.Coverage.Terrain = append(o.Coverage.Terrain, area)
	case format.Buildings:
		o.Coverage.Buildings = append(o.Coverage.Buildings, area)
	}
	// The roles are opened in the order terrain, buildings, imagery.
	if focus := &o.world.Focus; !area.IsGlobal() && (role != format.Imagery || focus.Role == "" || focus.Role == role) {
		*focus = tiling.Focus{Area: area, Role: role}
	}
}

func focusOf(p *pyramid.Pyramid) globe.Area { return *cmp.Or(p.Focus, &p.Area) }

// openCache creates nothing. Its error is held until a source needs the cache, so that others need no home folder.
func openCache(options *Options) *format.Cache {
	folder := options.Cache
	if folder == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return &format.Cache{Err: &cache.Error{Cause: err}}
		}
		folder = filepath.Join(user, "gnomon")
	}
	return &format.Cache{
		Web:         upstream.New(filepath.Join(folder, "downloads"), cmp.Or(options.CacheMB, DefaultCacheMB)<<20),
		Conversions: filepath.Join(folder, "converted"),
		Err:         cache.Check(folder),
	}
}

// flagError starts an error with the flag and the source, unless the cache is at fault.
func flagError(flag format.Role, name string, err error) error {
	if fault, is := errors.AsType[*cache.Error](err); is {
		return fault
	}
	if failed, is := errors.AsType[*fs.PathError](err); is && (failed.Path == name || failed.Path == ".") {
		err = failed.Err
	}
	return fmt.Errorf("%s %s: %w%s", flag, name, err, adviceOn(flag, name))
}
