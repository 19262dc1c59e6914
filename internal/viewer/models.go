package viewer

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"gnomon/internal/design"
	"gnomon/internal/model"
	"gnomon/internal/render"
	"gnomon/internal/solid"
	"gnomon/internal/state"
)

// modelBudgetBytes bounds all the models together. The GPU holds as much again.
const modelBudgetBytes = 384 << 20

// shelf holds the models that have been asked for. It outlasts a device.
type shelf struct {
	assets map[string]*asset
	solids map[*model.Model]*solid.Solid
	// whole is the last list of models that was all here, if hasWhole.
	whole    []state.Model
	hasWhole bool
}

// asset is a file that is on its way while model is nil.
type asset struct {
	model   *model.Model
	waiters []func(error)
}

// solidOf builds a model's hierarchy when a technique first needs it.
func (s *shelf) solidOf(m *model.Model) *solid.Solid {
	if s.solids[m] == nil {
		s.solids[m] = m.Solid()
	}
	return s.solids[m]
}

func (s *shelf) loading() (count int) {
	for _, a := range s.assets {
		if a.model == nil {
			count++
		}
	}
	return count
}

// keepOnly notes a list as whole, and drops the models that it has no use for.
func (s *shelf) keepOnly(models []state.Model) {
	s.whole, s.hasWhole = models, true
	maps.DeleteFunc(s.assets, func(url string, a *asset) bool {
		return a.model != nil && !slices.ContainsFunc(models, func(m state.Model) bool { return m.URL == url })
	})
}

func (s *shelf) dropSolidsBut(placed []render.Model) {
	maps.DeleteFunc(s.solids, func(m *model.Model, _ *solid.Solid) bool {
		return !slices.ContainsFunc(placed, func(p render.Model) bool { return p.Model == m })
	})
}

func (s *shelf) admit(body []byte) (*model.Model, error) {
	bytes := len(body)
	for _, a := range s.assets {
		if a.model != nil {
			bytes += a.model.Bytes()
		}
	}
	if bytes > modelBudgetBytes {
		return nil, errors.New("the models would take more than " + strconv.Itoa(modelBudgetBytes>>20) + " MB together")
	}
	return model.Decode(body)
}

// asset returns a file, and starts to load it if it is new.
func (v *Viewer) asset(url string) *asset {
	if v.shelf.assets[url] != nil {
		return v.shelf.assets[url]
	}
	a := &asset{}
	v.shelf.assets[url] = a
	v.host.FetchModel(url, func(body []byte, err error) {
		if err == nil {
			a.model, err = v.shelf.admit(body)
		}
		if err != nil {
			err = errors.New(fileName(url) + " was not added: " + strings.TrimSuffix(err.Error(), ".") + ".")
			delete(v.shelf.assets, url)
			v.withdraw(url, err)
		}
		for _, waiter := range a.waiters {
			waiter(err)
		}
		a.waiters, v.stale = nil, true
		v.host.Wake(0)
	})
	return a
}

func fileName(url string) string {
	if strings.HasPrefix(url, "data:") {
		return "The file in a data URL"
	}
	path, _, _ := strings.Cut(url, "?")
	return path[strings.LastIndex(path, "/")+1:]
}

// withdraw undoes the change that asked for a file that is no good. A page that is
// still opening has nothing to go back to, and keeps the rest of its models.
func (v *Viewer) withdraw(url string, reason error) {
	uses := func(m state.Model) bool { return m.URL == url }
	if !slices.ContainsFunc(v.state.Models, uses) {
		return
	}
	next := v.state
	if next.Models = v.shelf.whole; !v.shelf.hasWhole {
		next.Models = slices.DeleteFunc(slices.Clone(v.state.Models), uses)
	}
	v.SetState(next)
	v.host.Problem(reason.Error())
}

// AddModel loads a model and only then adds it to the state. It calls done with
// what is wrong, if anything.
func (v *Viewer) AddModel(fields any, done func(error)) {
	added, err := state.ModelOf(fields)
	if err != nil {
		done(err)
		return
	}
	finish := func(err error) {
		if err == nil && len(v.state.Models) >= state.MostModels {
			err = errors.New(fileName(added.URL) + " was not added: there may be " + strconv.Itoa(state.MostModels) + " models at most.")
		}
		if err == nil {
			next := v.state
			next.Models = append(slices.Clone(next.Models), added)
			v.SetState(next)
		}
		done(err)
	}
	if a := v.asset(added.URL); a.model == nil {
		a.waiters = append(a.waiters, finish)
	} else {
		finish(nil)
	}
}

// placeModels lists those that are here, and asks for the others.
func (v *Viewer) placeModels() {
	clear(v.frame.Models)
	v.frame.Models = v.frame.Models[:0]
	for i := range v.state.Models {
		wanted := &v.state.Models[i]
		if m := v.asset(wanted.URL).model; m != nil {
			v.place(design.Shape{Model: m, Pose: wanted.Pose(v.groundM)}, wanted.Shadows, !wanted.Existing && !v.showsProposal())
		}
	}
	if len(v.frame.Models) == len(v.state.Models) {
		v.shelf.keepOnly(v.state.Models)
	}
}
