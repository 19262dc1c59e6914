package source

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gnomon/globe"
	"gnomon/globe/geoid"
	"gnomon/internal/demo"
	"gnomon/internal/format"
	"gnomon/internal/format/footprints"
	"gnomon/internal/format/mvt"
	"gnomon/internal/tiling"
	"gnomon/internal/tiling/vertical"
	"gnomon/raycast"
	"gnomon/scene"
	"gnomon/study"
)

// GuessedNote is among the credits wherever a building's height may be a guess.
const GuessedNote = "Blue-grey buildings have guessed heights"

// addAllBuildings stands the buildings of every source on the terrain, which is complete by now.
func (o *opener) addAllBuildings() error {
	if o.world.IsDemo {
		o.world.Buildings = demo.Buildings(o.world.Elevation)
		return nil
	}
	stored := o.footprintCache()
	if stored != nil && stored.restore() {
		return nil
	}
	err := o.eachSource(format.Buildings, o.Buildings, o.addBuildings)
	if err == nil {
		err = o.placeMeshes()
	}
	if err != nil {
		return err
	}
	o.world.Buildings, err = tiling.NewBuildings(o.ctx, o.world.Elevation, o.footprints, o.vectors...)
	if err != nil {
		return fmt.Errorf("the ground under the buildings could not be had: %w", err)
	}
	o.world.Buildings.GiveWayTo(&o.world.Layers)
	o.Coverage.Buildings = append(study.AreasAround(firstCorners(o.footprints, 1)), o.Coverage.Buildings...)
	if stored != nil && len(o.vectors)+len(o.meshes) == 0 && len(o.footprints) >= minCachedFootprints {
		stored.keep()
	}
	return nil
}

func (o *opener) addBuildings(layer *format.Layer) error {
	if layer.Tileset != nil {
		return o.addMeshes(layer)
	}
	if layer.Tiles == nil {
		return o.addFootprints(layer)
	}
	schema, err := schemaOf(&layer.Source)
	if err != nil {
		return err
	}
	vectors, err := tiling.OpenVectors(o.ctx, layer.Tiles, schema)
	o.addVectors(vectors)
	o.locate(format.Buildings, focusOf(layer.Tiles))
	return err
}

// schemaOf returns what a source's options say of the buildings in its vector tiles.
func schemaOf(source *format.Source) (*mvt.Schema, error) {
	if source.Vertical.Datum == vertical.Ellipsoid {
		return nil, errors.New(
			"its option heights=ellipsoid does not apply to vector tiles; give heights=sea-level and offset=METRES")
	}
	return &mvt.Schema{Layer: source.LayerName, Heights: source.Options}, nil
}

// addVectors adds both the buildings of some vector tiles and their base map.
func (o *opener) addVectors(vectors *tiling.Vectors) {
	o.vectors = append(o.vectors, vectors)
	o.world.Overlay = append(o.world.Overlay, vectors)
	o.record("", GuessedNote)
}

// addFootprints interprets a file's heights against the terrain, which is complete by now.
func (o *opener) addFootprints(layer *format.Layer) (err error) {
	caster := raycast.New(o.world.Elevation.Ground(o.ctx), nil)
	ground := &footprints.Ground{HeightM: caster.GroundM, UndulationM: geoid.UndulationM, IsCoarse: len(o.terrain) == 0}
	for _, table := range layer.Footprints {
		found, err := table.Buildings(ground)
		if err := cmp.Or(caster.Err(), err); err != nil {
			return err
		}
		o.warnOfOmissions(layer.Location, found)
		if found.Guessed > 0 {
			o.record("", GuessedNote)
		}
		if len(found.List) > 0 {
			centre := medoid(found.List)
			x, y := globe.MercatorOf(centre.Lon, centre.Lat)
			o.locate(format.Buildings, globe.Area{Left: x, Top: y, Right: x, Bottom: y})
		}
		o.footprints = append(o.footprints, found.List...)
	}
	// Parts are matched with outlines across files, since Overture has them in a file of their own.
	o.footprints, err = footprints.ResolveParts(o.footprints)
	return err
}

func (o *opener) warnOfOmissions(file string, found footprints.Found) {
	details := []any{"file", file, "buildings", len(found.List), "guessed", found.Guessed, "skipped", found.Skipped}
	if found.Unreadable != nil {
		details = append(details, "unreadable", found.Unreadable)
	}
	if found.Guessed+found.Skipped > 0 || found.Unreadable != nil {
		o.warn("not every feature is a building of known height", details...)
	}
}

// firstCorners returns one corner of every nth footprint.
func firstCorners(list []scene.Footprint, n int) (corners []globe.Place) {
	for i := 0; i < len(list); i += n {
		corner := list[i].Polygons[0][0][0]
		corners = append(corners, globe.Place{Lon: corner[0], Lat: corner[1]})
	}
	return corners
}

// medoid returns a corner of the building that is nearest to the others, among a sample of them.
func medoid(list []scene.Footprint) globe.Place {
	const sampled = 200
	return medoidOf(firstCorners(list, 1+len(list)/sampled))
}

// medoidOf returns the place that is nearest to the others.
func medoidOf(places []globe.Place) globe.Place {
	cost := func(from globe.Place) (sum float64) {
		for _, to := range places {
			// The root favours a dense cluster over the middle between two.
			sum += math.Sqrt(math.Hypot(to.Lon-from.Lon, to.Lat-from.Lat))
		}
		return sum
	}
	return slices.MinFunc(places, func(a, b globe.Place) int { return cmp.Compare(cost(a), cost(b)) })
}
