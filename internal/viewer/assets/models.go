// Package assets loads the files that a state names: its models and its site plan.
package assets

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"gnomon/globe"
	"gnomon/internal/render/gpu"
	"gnomon/internal/tiling/wire"
	"gnomon/scene"
)

// Host is the page. A fetch never calls done before it has returned.
type Host interface {
	// FetchModel has a glTF file read by the worker, and gives its mesh in the wire format.
	FetchModel(source scene.ModelSource, done func([]byte, error))
	// FetchPlan gives an image stretched to a square, with its true height over its width.
	FetchPlan(url string, done func(image gpu.Image, aspect float64, err error))
	// Problem tells the user of something that the viewer has carried on without, and Solved takes that back.
	Problem(message string)
	Solved(message string)
}

// ImplausibleError refuses a model that has been read, until its scale or its origin is given.
type ImplausibleError struct{ error }

// Models is the cache of the models' meshes. It outlasts a device.
type Models struct {
	// CastersLeftOut counts the models that would cast, but are not shown because they are implausible.
	CastersLeftOut int

	host Host
	// onArrival follows each download. onWithdraw replaces the state's models with a list that lacks a bad file.
	onArrival  func()
	onWithdraw func([]scene.Model)

	files   map[scene.ModelSource]*file
	history history
	meshes  []*scene.Mesh
	// doubts says why each implausible model is not shown, and reported is what the user was last told.
	doubts, reported []string
}

// file is still loading while its mesh is nil.
type file struct {
	mesh    *scene.Mesh
	waiters []func(error)
	// doubts remembers the check of each way in which the file has been placed. A plausible way has no text.
	doubts map[scene.Model]string
}

// NewModels returns an empty cache.
func NewModels(host Host, onArrival func(), onWithdraw func([]scene.Model)) *Models {
	return &Models{host: host, onArrival: onArrival, onWithdraw: onWithdraw, files: map[scene.ModelSource]*file{}}
}

// Count returns the number of files that are held or loading, and of those that are loading.
func (m *Models) Count() (all, loading int) {
	for _, f := range m.files {
		if f.mesh == nil {
			loading++
		}
	}
	return len(m.files), loading
}

// Note follows a change of the state's models. Whatever a page sets before its first device counts as one change.
func (m *Models) Note(models []scene.Model, hasDevice bool) {
	if hasDevice || m.history.shown {
		m.history.note(models)
	} else {
		m.history.restart(models)
	}
}

// Load reads a model's file, and calls done with what is wrong with the model, if anything.
func (m *Models) Load(model scene.Model, done func(error)) {
	f := m.file(model.Source())
	finish := func(err error) {
		if err == nil {
			if cause := model.CheckPlausible(f.mesh); cause != nil {
				err = ImplausibleError{NotAdded(model.URL, cause)}
			}
		}
		done(err)
	}
	if f.mesh == nil {
		f.waiters = append(f.waiters, finish)
	} else {
		finish(nil)
	}
}

// Meshes returns the mesh of each model, or nil for one that is loading or implausible. The next call overwrites them.
func (m *Models) Meshes(models []scene.Model, phase scene.Phase) []*scene.Mesh {
	clear(m.meshes)
	m.meshes = m.meshes[:0]
	m.doubts = m.doubts[:0]
	m.CastersLeftOut = 0
	allLoaded := true
	for _, model := range models {
		f := m.file(model.Source())
		mesh := f.mesh
		if mesh == nil {
			allLoaded = false
		} else if doubt := f.doubt(model); doubt != "" {
			mesh = nil
			m.doubts = append(m.doubts, doubt)
			if model.Shadows.Casts() && (model.Existing || phase == scene.After) {
				m.CastersLeftOut++
			}
		}
		m.meshes = append(m.meshes, mesh)
	}
	m.reportDoubts()
	if allLoaded {
		maps.DeleteFunc(m.files, func(source scene.ModelSource, f *file) bool {
			return f.mesh != nil && !usesSource(models, source)
		})
		m.history.restart(models)
		m.history.shown = true
	}
	return m.meshes
}

// file starts to load a source if it is new.
func (m *Models) file(source scene.ModelSource) *file {
	if m.files[source] != nil {
		return m.files[source]
	}
	f := &file{doubts: map[scene.Model]string{}}
	m.files[source] = f
	m.host.FetchModel(source, func(body []byte, err error) {
		if err == nil {
			f.mesh, err = m.decode(body)
		}
		if err != nil {
			err = NotAdded(source.URL, err)
			delete(m.files, source)
			if m.history.uses(source) {
				m.onWithdraw(m.history.withdraw(source))
				m.host.Problem(err.Error())
			}
		}
		for _, waiter := range f.waiters {
			waiter(err)
		}
		f.waiters = nil
		m.onArrival()
	})
	return f
}

func (m *Models) decode(body []byte) (*scene.Mesh, error) {
	bytes := len(body)
	for _, f := range m.files {
		if f.mesh != nil {
			bytes += f.mesh.Bytes()
		}
	}
	if bytes > scene.ModelBudgetBytes {
		return nil, scene.ErrOverBudget
	}
	return wire.DecodeMesh(body)
}

// doubt says why a model is not shown, if it is not. It stays in the state, so that the user can settle the doubt.
func (f *file) doubt(model scene.Model) string {
	model.Place = globe.Place{} // dragging it changes nothing that is checked
	doubt, checked := f.doubts[model]
	if !checked {
		if err := model.CheckPlausible(f.mesh); err != nil {
			doubt = notShown(model.URL, err)
		}
		f.doubts[model] = doubt
	}
	return doubt
}

// reportDoubts tells the user of new doubts, and takes back those that are settled.
func (m *Models) reportDoubts() {
	for _, doubt := range m.reported {
		if !slices.Contains(m.doubts, doubt) {
			m.host.Solved(doubt)
		}
	}
	for _, doubt := range m.doubts {
		if !slices.Contains(m.reported, doubt) {
			m.host.Problem(doubt)
		}
	}
	m.reported = append(m.reported[:0], m.doubts...)
}

// NotAdded returns the error for a model that the state does not take.
func NotAdded(url string, cause error) error {
	return errors.New(fileName(url) + " was not added: " + strings.TrimSuffix(cause.Error(), ".") + ".")
}

func notShown(url string, cause error) string {
	return fileName(url) + " is not shown: " + cause.Error() + "."
}

func fileName(url string) string {
	if strings.HasPrefix(url, "data:") {
		return "The file in a data URL"
	}
	path, _, _ := strings.Cut(url, "?")
	return path[strings.LastIndex(path, "/")+1:]
}
