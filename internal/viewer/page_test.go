package viewer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"gnomon/internal/render/gpu"
	"gnomon/internal/render/gpu/gputest"
	"gnomon/internal/server"
	"gnomon/internal/server/site"
	"gnomon/internal/state"
	"gnomon/internal/viewer/frame"
	"gnomon/scene"
	"gnomon/source"
	"gnomon/sun"
)

// page is a Host with a clock of its own, in front of the real server.
type page struct {
	*Viewer
	device  *gputest.Device
	handler http.Handler

	nowMs, wakeAtMs float64
	fakeGPU
	downloads          []func()
	requests, problems []string
	models             map[string][]byte
	// spoil may replace a body, or fail its download by returning nil.
	spoil func(path string, body []byte) []byte
}

var demoSite = sync.OnceValue(func() site.Site {
	data, err := site.Open(context.Background(), source.Options{}, site.Options{})
	if err != nil {
		panic(err)
	}
	return data
})

var demoHandler = sync.OnceValue(func() http.Handler { return handlerOf(demoSite()) })

func demoImagery() frame.Imagery {
	return frame.Imagery{EarthZoom: demoSite().World.EarthZoom, Overlay: demoSite().World.Overlay.Extents()}
}

func handlerOf(data site.Site) http.Handler {
	handler, err := server.New(data, server.Options{App: fstest.MapFS{"viewer.wasm": {}}})
	if err != nil {
		panic(err)
	}
	return handler
}

// openPage returns a 960 × 540 viewer that has not yet loaded anything.
func openPage(t testing.TB, handler http.Handler, query string) *page {
	p := &page{device: gputest.New(), handler: handler, wakeAtMs: math.Inf(1)}
	p.fakeGPU = fakeGPU{gpuTakesMs: 5, reports: make([]report, 0, 1<<12)}
	p.Viewer = New(p, state.New(time.Unix(1.8e9, 0)), demoImagery())
	p.Resize(960, 540)
	p.SetDevice(p.device)
	p.visit(t, query)
	return p
}

func parametersOf(query string) (parameters []state.Parameter) {
	for pair := range strings.SplitSeq(query, "&") {
		name, value, _ := strings.Cut(pair, "=")
		parameters = append(parameters, state.Parameter{Name: name, Value: value})
	}
	return parameters
}

func (p *page) visit(t testing.TB, query string) {
	t.Helper()
	next, problems := p.State().WithParameters(parametersOf(query))
	if problems != nil {
		t.Fatal(problems)
	}
	p.SetState(next)
}

func (p *page) NowMs() float64       { return p.nowMs }
func (p *page) Wake(afterMs float64) { p.wakeAtMs = min(p.wakeAtMs, p.nowMs+max(afterMs, 0)) }
func (p *page) Changed()             {}

func (p *page) Fetch(path string, done func([]byte, error)) (cancel func()) {
	p.requests = append(p.requests, path)
	p.downloads = append(p.downloads, func() {
		response := httptest.NewRecorder()
		p.handler.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/"+path, nil))
		body := response.Body.Bytes()
		if p.spoil != nil {
			body = p.spoil(path, body)
		}
		if response.Code != http.StatusOK || body == nil {
			done(nil, errors.New("failed"))
		} else {
			done(body, nil)
		}
	})
	return func() {}
}

func (p *page) FetchImage(path string, done func(gpu.Image, error)) (cancel func()) {
	return p.Fetch(path, func(_ []byte, err error) { done(p.device.Image(), err) })
}

func (p *page) FetchPlan(_ string, done func(gpu.Image, float64, error)) {
	p.downloads = append(p.downloads, func() { done(p.device.Image(), 1, nil) })
}

func (p *page) FetchZone(lon, lat float64, done func(sun.Zone, error)) {
	p.Fetch(fmt.Sprintf("zone/%g,%g", lon, lat), func(name []byte, err error) {
		location, unknown := time.LoadLocation(string(name))
		if err = cmp.Or(err, unknown); err != nil {
			done(sun.Zone{}, err)
		} else {
			done(sun.ZoneOf(location), nil)
		}
	})
}

func (p *page) Problem(message string) { p.problems = append(p.problems, message) }

func (p *page) Solved(message string) {
	p.problems = slices.DeleteFunc(p.problems, func(problem string) bool { return problem == message })
}

func (p *page) FetchModel(source scene.ModelSource, done func([]byte, error)) {
	url := source.URL
	p.requests = append(p.requests, url)
	p.downloads = append(p.downloads, func() {
		if body := p.models[url]; body == nil {
			done(nil, errors.New("it is broken"))
		} else {
			done(body, nil)
		}
	})
}

// step does the next thing that is due by a time, and reports whether there was one.
func (p *page) step(untilMs float64) bool {
	switch {
	case len(p.downloads) > 0:
		downloads := p.downloads
		p.downloads = nil
		for _, download := range downloads {
			download()
		}
	case len(p.reports) > 0 && p.reports[0].atMs <= min(p.wakeAtMs, untilMs):
		p.deliverReport()
	case p.wakeAtMs <= untilMs:
		p.nowMs, p.wakeAtMs = max(p.nowMs, p.wakeAtMs), math.Inf(1)
		p.Tick()
	default:
		return false
	}
	return true
}

func (p *page) runFor(durationMs float64) {
	untilMs := p.nowMs + durationMs
	for p.step(untilMs) {
		continue
	}
	p.nowMs = untilMs
}

func (p *page) settle(t testing.TB) *page {
	t.Helper()
	idle := false
	p.Scheduler.Idle(func() { idle = true })
	for untilMs := p.nowMs + 60_000; !idle; {
		if !p.step(untilMs) {
			t.Fatal("the viewer never became idle")
		}
	}
	return p
}
