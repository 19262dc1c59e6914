// Package study answers questions about sunlight with the ray caster: at a point,
// at marked points and over a plot before and after a proposal, and over a raster.
package study

import (
	"context"
	"slices"
	"sync"

	"gnomon/globe"
	"gnomon/internal/model"
	"gnomon/internal/state"
	"gnomon/raycast"
	"gnomon/sun"
)

// Study is a state in a world. Its methods only read it.
type Study struct {
	// Context ends the work early.
	Context context.Context
	// Coverage is where the user's own data lies.
	Coverage Coverage

	world         World
	state         state.State
	zone          sun.Zone
	load          Loader
	before, after func() (*setting, error)
}

// Loader returns a model as its source is to be read.
type Loader func(model.Source) (*model.Model, error)

// New loads the models of the state that cast. It fails if one, or the ground under anything drawn, cannot be had.
func New(ctx context.Context, world World, s *state.State, load Loader, zone sun.Zone) (*Study, error) {
	study := &Study{Context: ctx, world: world, state: *s, zone: zone, load: load}
	study.before = sync.OnceValues(func() (*setting, error) { return study.set(false) })
	if study.after = study.before; study.proposes() {
		study.after = sync.OnceValues(func() (*setting, error) { return study.set(true) })
	}
	_, err := study.shown()
	return study, err
}

// model loads one of the state's, and refuses it if its size or its origin cannot be believed.
func (s *Study) model(placed *state.Model) (*model.Model, error) {
	loaded, err := s.load(placed.Source())
	if err != nil {
		return nil, err
	}
	if err := placed.CheckPlausible(loaded); err != nil {
		return nil, Refusal{err}
	}
	return loaded, nil
}

func (s *Study) proposes() bool {
	return len(s.state.Buildings)+len(s.state.Trees) > 0 ||
		slices.ContainsFunc(s.state.Edits, func(e state.Edit) bool { return e.Hidden }) ||
		slices.ContainsFunc(s.state.Models, func(m state.Model) bool { return !m.Existing })
}

func (s *Study) shown() (*setting, error) {
	if s.state.Proposal {
		return s.after()
	}
	return s.before()
}

// Tracer returns an exact ray caster of what the state shows.
func (s *Study) Tracer() *raycast.Caster {
	shown, _ := s.shown() // New has made it
	return s.survey(shown, globe.Everywhere).Caster
}
