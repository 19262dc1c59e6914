package site

import (
	"errors"

	"gnomon/internal/pyramid"
	"gnomon/internal/tiles"
)

// guessedNote is shown with the credits wherever a height may be a guess.
const guessedNote = "Blue-grey buildings have guessed heights"

func (o *opener) addBuildings(source pyramid.Source) error {
	p, err := o.openTiles(source, nil)
	if errors.Is(err, pyramid.ErrNotTiles) {
		return o.addFootprints(source)
	}
	if err != nil {
		return err
	}
	vectors, err := tiles.OpenVectors(o.ctx, p)
	if err != nil {
		return err
	}
	o.addVectors(vectors)
	o.see(p.Sight(), buildingsRank)
	return vectors.CheckBuildings()
}

func (o *opener) addVectors(vectors *tiles.Vectors) {
	o.vectors, o.overlay = append(o.vectors, vectors), append(o.overlay, vectors)
	o.note("", guessedNote)
}
