package source

import (
	"context"
	"errors"

	"gnomon/globe"
	"gnomon/internal/format/footprints"
	"gnomon/internal/format/mvt"
	"gnomon/internal/tiling"
	"gnomon/internal/tiling/pyramid"
	"gnomon/internal/tiling/vertical"
)

// guessedNote is shown with the credits wherever a height may be a guess.
const guessedNote = "Blue-grey buildings have guessed heights"

func (o *opener) addBuildings(source pyramid.Source) error {
	p, err := o.openTiles(source)
	if errors.Is(err, pyramid.ErrNotTiles) {
		return o.addFootprints(source)
	}
	if err != nil {
		return err
	}
	schema, err := schemaOf(&source)
	if err != nil {
		return err
	}
	vectors, err := tiling.OpenBuildings(o.ctx, p, schema)
	if err != nil {
		return err
	}
	o.note(schema, "")
	o.addVectors(vectors)
	o.see(p.Sight(), buildingsRank)
	return nil
}

func (o *opener) addOnlineVectors(open func(context.Context) (*pyramid.Pyramid, error)) error {
	source, _ := pyramid.ParseSource(o.OnlineVectors) // whoever made open has reported it
	schema, err := schemaOf(&source)
	if err != nil {
		return flagError(vectorService.flag, source.Name(), err)
	}
	o.note(schema, "")
	o.addVectors(tiling.NewVectors(globe.Extent{Area: globe.Everywhere, LastZoom: tiling.UsualVectorZoom}, open, schema))
	return nil
}

// schemaOf returns what a source's options say of the buildings in its vector tiles.
func schemaOf(source *pyramid.Source) (mvt.Schema, error) {
	if source.Vertical.Datum == vertical.Ellipsoid {
		return mvt.Schema{}, errors.New(
			"its option heights=ellipsoid does not apply to vector tiles; give heights=sea-level and offset=METRES")
	}
	return mvt.Schema{Layer: source.Layer, Heights: footprintOptions(source)}, nil
}

func footprintOptions(source *pyramid.Source) footprints.Options {
	return footprints.Options{
		HeightColumn: source.HeightColumn, LevelsColumn: source.LevelsColumn, GuessM: source.GuessM,
		Vertical: source.Vertical, NoData: source.NoData,
	}
}

func (o *opener) addVectors(vectors *tiling.Vectors) {
	o.vectors, o.overlay = append(o.vectors, vectors), append(o.overlay, vectors)
	o.note("", guessedNote)
}
