package viewer

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"gnomon/globe"
	"gnomon/internal/design"
	"gnomon/internal/model"
	"gnomon/internal/render"
	"gnomon/internal/state"
	"gnomon/raycast/bvh"
)

// ImplausibleError refuses a model that has been read, until its scale or its origin is given.
type ImplausibleError struct{ error }

// shelf holds the models that have been asked for. It outlasts a device.
type shelf struct {
	assets map[model.Source]*asset
	solids map[*model.Model]*bvh.Mesh
	// castersLeftOut counts the models that would cast, but are not shown for being implausible.
	castersLeftOut int
	// doubts says why each of those models is not shown, and reported is what the user was last told.
	doubts, reported []string
}

// asset is a file that is on its way while model is nil.
type asset struct {
	model   *model.Model
	waiters []func(error)
	// doubts remembers the check of each way that the file has been placed. A plausible one has no text.
	doubts map[state.Model]string
}

// solidOf builds a model's hierarchy when a technique first needs it.
func (s *shelf) solidOf(m *model.Model) *bvh.Mesh {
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

// keepOnly drops the models that a list has no use for.
func (s *shelf) keepOnly(models []state.Model) {
	maps.DeleteFunc(s.assets, func(source model.Source, a *asset) bool {
		return a.model != nil && !usesSource(models, source)
	})
}

func (s *shelf) dropSolidsBut(placed []render.Model) {
	maps.DeleteFunc(s.solids, func(m *model.Model, _ *bvh.Mesh) bool {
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
	if bytes > model.BudgetBytes {
		return nil, model.ErrOverBudget
	}
	return model.Decode(body)
}

// asset returns a file, and starts to load it if it is new.
func (v *Viewer) asset(source model.Source) *asset {
	if v.shelf.assets[source] != nil {
		return v.shelf.assets[source]
	}
	a := &asset{doubts: map[state.Model]string{}}
	v.shelf.assets[source] = a
	v.host.FetchModel(source, func(body []byte, err error) {
		if err == nil {
			a.model, err = v.shelf.admit(body)
		}
		if err != nil {
			err = notAdded(source.URL, err)
			delete(v.shelf.assets, source)
			v.withdraw(source, err)
		}
		for _, waiter := range a.waiters {
			waiter(err)
		}
		a.waiters, v.stale = nil, true
		v.host.Wake(0)
	})
	return a
}

func notAdded(url string, cause error) error {
	return errors.New(fileName(url) + " was not added: " + strings.TrimSuffix(cause.Error(), ".") + ".")
}

func fileName(url string) string {
	if strings.HasPrefix(url, "data:") {
		return "The file in a data URL"
	}
	path, _, _ := strings.Cut(url, "?")
	return path[strings.LastIndex(path, "/")+1:]
}

// AddModel loads a model and only then adds it to the state. It calls done with
// what is wrong, if anything.
func (v *Viewer) AddModel(fields any, done func(error)) {
	added, err := state.ModelOf(fields)
	if err != nil {
		done(err)
		return
	}
	a := v.asset(added.Source())
	finish := func(err error) {
		if err == nil && len(v.state.Models) >= state.MaxModels {
			err = notAdded(added.URL, errors.New("there may be "+strconv.Itoa(state.MaxModels)+" models at most"))
		}
		if err == nil {
			if cause := added.CheckPlausible(a.model); cause != nil {
				err = ImplausibleError{notAdded(added.URL, cause)}
			}
		}
		if err == nil {
			next := v.state
			next.Models = append(slices.Clone(next.Models), added)
			v.SetState(next)
		}
		done(err)
	}
	if a.model == nil {
		a.waiters = append(a.waiters, finish)
	} else {
		finish(nil)
	}
}

// placeModels lists those that are here, and asks for the others.
func (v *Viewer) placeModels() {
	clear(v.frame.Models)
	v.frame.Models = v.frame.Models[:0]
	v.shelf.castersLeftOut = 0
	v.shelf.doubts = v.shelf.doubts[:0]
	allHere := true
	for i := range v.state.Models {
		wanted := &v.state.Models[i]
		a := v.asset(wanted.Source())
		absent := !wanted.Existing && !v.showsProposal()
		switch {
		case a.model == nil:
			allHere = false
		case a.doubt(*wanted) == "":
			v.place(design.Shape{Model: a.model, Pose: wanted.Pose(v.groundM)}, wanted.Shadows, absent)
		default:
			v.shelf.doubts = append(v.shelf.doubts, a.doubt(*wanted))
			if wanted.Shadows.Casts() && !absent {
				v.shelf.castersLeftOut++
			}
		}
	}
	v.reportDoubts()
	if allHere {
		v.shelf.keepOnly(v.state.Models)
		v.modelHistory.restart(v.state.Models)
		v.modelHistory.shown = true
	}
}

// doubt says why a model is not shown, if it is not. It stays in the state, so that no work is lost and it can be settled.
func (a *asset) doubt(placed state.Model) string {
	placed.Place = globe.Place{} // a drag changes nothing that is checked
	doubt, checked := a.doubts[placed]
	if !checked {
		if err := placed.CheckPlausible(a.model); err != nil {
			doubt = fileName(placed.URL) + " is not shown: " + err.Error() + "."
		}
		a.doubts[placed] = doubt
	}
	return doubt
}

// reportDoubts tells the user of new ones, and takes back those that are settled.
func (v *Viewer) reportDoubts() {
	for _, doubt := range v.shelf.reported {
		if !slices.Contains(v.shelf.doubts, doubt) {
			v.host.Solved(doubt)
		}
	}
	for _, doubt := range v.shelf.doubts {
		if !slices.Contains(v.shelf.reported, doubt) {
			v.host.Problem(doubt)
		}
	}
	v.shelf.reported = append(v.shelf.reported[:0], v.shelf.doubts...)
}
