// Package study answers questions about sunlight with the ray caster: at a point,
// at marked points and over a plot before and after a proposal, and over a raster.
package study

import (
	"context"
	"sync"

	"gnomon/globe"
	"gnomon/raycast"
	"gnomon/scene"
	"gnomon/study/spec"
	"gnomon/sun"
)

// Study is a state in a world. Its methods only read it.
type Study struct {
	// Context ends the work early.
	Context context.Context
	// Coverage is where the user's own data lies.
	Coverage Coverage

	world         World
	job           spec.Job
	zone          sun.Zone
	load          Loader
	before, after func() (*setting, error)
}

// Loader returns a model as its source is to be read.
type Loader func(scene.ModelSource) (*scene.Mesh, error)

// New loads the models of the state that cast. It fails if one, or the ground under anything drawn, cannot be had.
func New(ctx context.Context, world World, job spec.Job, load Loader, zone sun.Zone) (*Study, error) {
	study := &Study{Context: ctx, world: world, job: job, zone: zone, load: load}
	study.before = sync.OnceValues(func() (*setting, error) { return study.set(scene.Before) })
	if study.after = study.before; job.Changes() {
		study.after = sync.OnceValues(func() (*setting, error) { return study.set(scene.After) })
	}
	_, err := study.shown()
	return study, err
}

// model loads one of the state's, and refuses it if its size or its origin cannot be believed.
func (s *Study) model(placed *scene.Model) (*scene.Mesh, error) {
	loaded, err := s.load(placed.Source())
	if err != nil {
		return nil, err
	}
	if err := placed.CheckPlausible(loaded); err != nil {
		return nil, Refusal{err}
	}
	return loaded, nil
}

func (s *Study) shown() (*setting, error) {
	if s.job.Phase == scene.After {
		return s.after()
	}
	return s.before()
}

// Tracer returns an exact ray caster of what the state shows.
func (s *Study) Tracer() *raycast.Caster {
	shown, _ := s.shown() // New has made it
	return s.survey(shown, globe.Everywhere).Caster
}
