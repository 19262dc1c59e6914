// Package study answers questions about sunlight with the ray caster: at a point,
// at marked points and over a plot before and after a proposal, and over a raster.
package study

import (
	"context"
	"slices"
	"sync"

	"gnomon/globe"
	"gnomon/internal/civil"
	"gnomon/internal/model"
	"gnomon/internal/state"
	"gnomon/internal/trace"
)

// Study is a state in a world. Its methods only read it.
type Study struct {
	// Context ends the work early.
	Context context.Context
	// Coverage is where the user's own data lies.
	Coverage Coverage

	world         World
	state         state.State
	zone          civil.Zone
	models        func(url string) (*model.Model, error)
	before, after func() (*setting, error)
}

// New asks models for those of the state that cast. It fails if one, or the ground under anything drawn, cannot be had.
func New(ctx context.Context, world World, s *state.State, models func(url string) (*model.Model, error), zone civil.Zone) (*Study, error) {
	study := &Study{Context: ctx, world: world, state: *s, zone: zone, models: models}
	study.before = sync.OnceValues(func() (*setting, error) { return study.set(false) })
	if study.after = study.before; study.proposes() {
		study.after = sync.OnceValues(func() (*setting, error) { return study.set(true) })
	}
	_, err := study.shown()
	return study, err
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
func (s *Study) Tracer() *trace.Tracer {
	shown, _ := s.shown() // New has made it
	return s.survey(shown, globe.Everywhere).Tracer
}
