package source

import (
	"context"
	"errors"
	"fmt"
	"hash"
	"io/fs"
	"slices"

	"gnomon/globe"
	"gnomon/internal/demo"
	"gnomon/internal/format/gdal"
	"gnomon/internal/tiling"
	"gnomon/internal/tiling/cache"
	"gnomon/internal/tiling/pyramid"
	"gnomon/internal/tiling/upstream"
	"gnomon/scene"
	"gnomon/study"
)

// opener gathers the layers of a world, lowest first.
type opener struct {
	Options
	ctx       context.Context
	web       *upstream.Client
	converter *gdal.Converter

	earth   *tiling.HeightSource
	terrain []tiling.HeightLayer
	// elevation is the ground so far: the terrain over the coarse Earth.
	elevation *tiling.Elevation

	overlay    tiling.Overlay
	vectors    []*tiling.Vectors
	footprints []scene.Footprint

	credits []string
	edition hash.Hash
	// sight is the user's data that the page opens on. Buildings come before terrain, and that before imagery.
	sight struct {
		area globe.Area
		rank int
	}
	// seen has the area of each of the user's sources, by rank.
	seen [buildingsRank + 1][]globe.Area
}

const (
	imageryRank = iota + 1
	terrainRank
	buildingsRank
)

func (o *opener) open() (_ *Data, err error) {
	showsDemo := len(o.Terrain)+len(o.Buildings) == 0 && !o.Online
	o.earth, err = demo.Earth()
	o.elevation = tiling.NewElevation(o.earth)
	if showsDemo && err == nil {
		err = o.addDemo()
	}
	if err == nil {
		err = o.addOnline()
	}
	if err == nil {
		err = o.eachTerrain(o.addTerrain)
	}
	if err == nil {
		err = o.eachBuildings(o.addBuildings)
	}
	if err == nil {
		err = o.eachImagery(o.addImagery)
	}
	if err != nil {
		return nil, err
	}

	city, err := tiling.NewCity(o.ctx, o.elevation, o.footprints, o.vectors...)
	if err != nil {
		return nil, fmt.Errorf("the ground under the buildings could not be had: %w", err)
	}
	world := &tiling.World{
		Elevation: o.elevation, Earth: demo.Imagery(), EarthZoom: demo.ImageryZoom, Overlay: o.overlay, Buildings: city,
		IsDemo: showsDemo, Web: o.web,
	}
	if o.sight.rank > 0 {
		world.Focus = &tiling.Focus{Area: o.sight.area, OnBuildings: o.sight.rank == buildingsRank}
	}
	data := &Data{Credits: o.credits, Edition: fmt.Sprintf("%x", o.edition.Sum(nil)), handle: tiling.NewHandle(world)}
	if !showsDemo {
		data.Coverage = o.coverage()
	}
	return data, nil
}

// coverage returns where the user's terrain and buildings lie.
func (o *opener) coverage() study.Coverage {
	corners := make([]globe.Place, len(o.footprints))
	for i := range o.footprints {
		corner := o.footprints[i].Polygons[0][0][0]
		corners[i] = globe.Place{Lon: corner[0], Lat: corner[1]}
	}
	return study.Coverage{
		Terrain:   o.seen[terrainRank],
		Buildings: append(study.AreasAround(corners), o.seen[buildingsRank]...),
	}
}

func flagError(flag, name string, err error) error {
	if fault, is := errors.AsType[*cache.Error](err); is {
		return fault
	}
	if failed, is := errors.AsType[*fs.PathError](err); is && (failed.Path == name || failed.Path == ".") {
		err = failed.Err
	}
	return fmt.Errorf("%s %s: %w", flag, name, err)
}

func (o *opener) withSource(flag, value string, add func(pyramid.Source) error) error {
	source, err := pyramid.ParseSource(value)
	if err == nil {
		o.note(flag, source.Credit())
		err = add(source)
	}
	if err != nil {
		return flagError(flag, source.Name(), err)
	}
	return nil
}

// note takes in something that decides the tiles, and a credit for them.
func (o *opener) note(edition any, credit string) {
	_, _ = fmt.Fprintln(o.edition, edition) // a hash takes every write
	if credit != "" && !slices.Contains(o.credits, credit) {
		o.credits = append(o.credits, credit)
	}
}

func (o *opener) see(area globe.Area, rank int) {
	o.seen[rank] = append(o.seen[rank], area)
	if rank >= o.sight.rank && !area.IsGlobal() {
		o.sight.area, o.sight.rank = area, rank
	}
}

func (o *opener) addDemo() error {
	sites, err := demo.Sites()
	if err != nil {
		return err
	}
	for _, heights := range sites {
		o.lay(heights)
	}
	baseMap, err := demo.BaseMap()
	if err != nil {
		return err
	}
	found, err := demo.Buildings()
	o.overlay, o.footprints = tiling.Overlay{baseMap}, found.List
	o.note("demo", demo.SitesCredit)
	return err
}

func (o *opener) addImagery(p *pyramid.Pyramid) error {
	layer, err := tiling.OpenPictures(o.ctx, p)
	if err == nil {
		o.overlay = append(o.overlay, layer)
		o.see(p.Sight(), imageryRank)
	}
	return err
}
