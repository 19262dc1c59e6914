// Package stream downloads the tiles that frames ask for, nearest first, and holds them within one memory budget.
package stream

import (
	"maps"
	"math"
	"slices"
	"sort"

	"gnomon/globe"
	"gnomon/internal/render"
	"gnomon/internal/render/gpu"
	"gnomon/internal/tiling/lru"
)

const (
	// BudgetBytes is the most that the tiles of one frame may take, on the CPU and the GPU together. Tiles that the
	// frame does not use are kept only while the total is under half of that, or little over what the frame
	// uses. docs/performance.md has the whole budget.
	BudgetBytes = 168 << 20
	// spareParts makes that little an eighth of the budget.
	spareParts = 8

	// downloadsPerKind keeps a slow source from taking every connection.
	downloadsPerKind = 8
	// startsPerSlice is small because starting a download takes the browser a while.
	startsPerSlice = 3
	// A download is cancelled once no frame has wanted it for this long. The delay spares one that is wanted again.
	cancelAfterMs = 250

	firstRetryMs = 1000
	// MaxRetryMs is the longest wait before a failed tile is tried again.
	MaxRetryMs = 300_000
)

// Host is the page. A download calls done exactly once, and never before it has returned. Cancelling makes it fail.
type Host interface {
	Fetch(path string, done func([]byte, error)) (cancel func())
	FetchImage(path string, done func(gpu.Image, error)) (cancel func())
	Wake(afterMs float64)
}

// Streamer holds the tiles of one device. Its getters return what has arrived, and note what has not as wanted.
type Streamer struct {
	// Focus is the eye, with its height counted from the ground. Tiles that look larger from there come first.
	Focus globe.Place
	// SpareShare, up to 1, scales the memory that is kept for tiles which the frame does not use.
	SpareShare float64

	host     Host
	renderer *render.Renderer
	cache    *lru.Cache[key, any]

	// wanted is the queue: the tiles that the last frame lacked.
	wanted    []request
	downloads map[key]*download
	active    [kinds]int
	arrived   []*download
	failures  map[key]failure
	leftOut   int
	// boxes has the bounds of the layers' tiles that are linked to, since their addresses do not say where they lie.
	boxes map[globe.Address]*globe.Box

	budgetBytes int
	// neededBytes is what the last frame used, with the tiles that have arrived for it since.
	neededBytes int
	// refusedBytes has the size of each wanted tile that arrived and did not fit.
	refusedBytes map[key]int
}

type request struct {
	key
	// priority is the tile's distance in tile widths. The lowest comes first.
	priority float64
}

type download struct {
	key
	cancel     func()
	cancelled  bool
	wantedAtMs float64
	// decode is set on arrival. It returns the tile and its size in bytes.
	decode func() (any, int, error)
}

type failure struct {
	retryAtMs, waitMs float64
}

// New returns a streamer that puts what it loads on a renderer's device.
func New(host Host, renderer *render.Renderer, budgetBytes int) *Streamer {
	s := &Streamer{
		SpareShare: 1, host: host, renderer: renderer, downloads: map[key]*download{}, failures: map[key]failure{},
		boxes: map[globe.Address]*globe.Box{}, budgetBytes: budgetBytes, refusedBytes: map[key]int{},
	}
	s.cache = lru.New[key](budgetBytes/2, s.release)
	return s
}

// BeginFrame forgets what the last frame wanted.
func (s *Streamer) BeginFrame() { s.wanted = s.wanted[:0] }

// get returns a tile if it is here, and otherwise queues it.
func get[T any](s *Streamer, k key) T {
	value, held := s.cache.Get(k)
	if !held && s.queued(k) < 0 {
		s.wanted = append(s.wanted, request{key: k})
	}
	tile, _ := value.(T)
	return tile
}

func (s *Streamer) queued(k key) int {
	return slices.IndexFunc(s.wanted, func(r request) bool { return r.key == k })
}

// EndFrame puts the queue in order, and reports whether any tile was dropped from the cache.
func (s *Streamer) EndFrame() (dropped bool) {
	s.leftOut = 0
	for i := range s.wanted {
		s.wanted[i].priority = s.priorityOf(s.wanted[i].address)
	}
	if len(s.wanted) > 1 { // sorting allocates, and a steady frame must not
		sort.SliceStable(s.wanted, func(i, j int) bool { return s.wanted[i].priority < s.wanted[j].priority })
	}
	s.neededBytes = s.cache.UsedBytes()
	// A refusal is forgotten once its tile is no longer wanted, or would fit.
	maps.DeleteFunc(s.refusedBytes, func(k key, bytes int) bool {
		return s.queued(k) < 0 || s.neededBytes+bytes <= s.budgetBytes
	})
	// A frame that fills the budget by itself makes do with the tiles that it has.
	s.wanted = slices.DeleteFunc(s.wanted, func(r request) bool {
		full := len(s.refusedBytes) > 0
		if full && (r.kind == elevation || r.kind == buildings) {
			s.leftOut++
		}
		return full
	})
	for k := range s.failures {
		if s.queued(k) < 0 {
			delete(s.failures, k)
		}
	}
	// With no room to spare, a large view would fetch the same tiles again whenever the sun or the camera swayed.
	keptBytes := int(s.SpareShare * float64(s.budgetBytes/2))
	s.cache.SetBudget(min(max(keptBytes, s.neededBytes+s.budgetBytes/spareParts), s.budgetBytes))
	return s.cache.EndFrame()
}

// Bytes returns the memory of the tiles that are held, on the CPU and the GPU together.
func (s *Streamer) Bytes() int { return s.cache.Bytes() }

// Usage returns the share of the budget that the last frame used, whether it left out tiles for lack of room, and
// whether it waits for any of features.
func (s *Streamer) Usage() (share float64, full, waiting bool) {
	waiting = slices.ContainsFunc(s.wanted, func(r request) bool {
		_, failed := s.failures[r.key]
		return r.kind == buildings && !failed
	})
	return float64(s.neededBytes) / float64(s.budgetBytes), s.leftOut > 0, waiting
}

func (s *Streamer) priorityOf(tile globe.Address) float64 {
	if tile.IsInLayer() {
		box := s.boxes[tile]
		if box == nil {
			return 0
		}
		eye := s.Focus
		eye.Height += globe.PlaceOf(box.Centre).Height
		return box.Centre.Sub(eye.World()).Len() / (2*max(box.HalfM[0], box.HalfM[1]) + 1)
	}
	return globe.WorldFromUp(tile.Up(0.5, 0.5), 0).Sub(s.Focus.World()).Len() / tile.WidthM()
}

// Receive decodes the tiles that have arrived while there is time, and reports whether any of them was wanted.
func (s *Streamer) Receive(nowMs float64, timeLeftMs func() float64) (useful bool) {
	for len(s.arrived) > 0 && timeLeftMs() > 0 {
		d := s.arrived[0]
		s.arrived = slices.Delete(s.arrived, 0, 1)
		delete(s.downloads, d.key)
		s.active[d.kind]--
		value, bytes, err := d.decode()
		switch {
		case err == nil && s.neededBytes+bytes > s.budgetBytes:
			s.release(value)
			s.refusedBytes[d.key] = bytes
			useful = useful || s.queued(d.key) >= 0 // the next frame makes do without it
		case err == nil:
			delete(s.failures, d.key)
			s.cache.Put(d.key, value, bytes)
			if i := s.queued(d.key); i >= 0 {
				s.wanted = slices.Delete(s.wanted, i, i+1)
				s.neededBytes += bytes
				useful = true
			}
		case !d.cancelled:
			waitMs := min(max(2*s.failures[d.key].waitMs, firstRetryMs), MaxRetryMs)
			s.failures[d.key] = failure{nowMs + waitMs, waitMs}
		}
	}
	return useful
}

// Progress counts the tiles that are held, and those that the last frame wanted and does not have.
type Progress struct {
	Held, Loading, Failed int
	// LeftOut counts the tiles of terrain and buildings that there was no room for.
	LeftOut int
}

// Request starts and cancels downloads to suit the queue, and asks to be woken when it next has work.
func (s *Streamer) Request(nowMs float64) Progress {
	progress := Progress{Held: s.cache.Len(), LeftOut: s.leftOut}
	nextAtMs := math.Inf(1)
	starts := 0
	for _, r := range s.wanted {
		failed, hasFailed := s.failures[r.key]
		if hasFailed {
			progress.Failed++
		} else {
			progress.Loading++
		}
		switch d := s.downloads[r.key]; {
		case d != nil:
			d.wantedAtMs = nowMs
		case nowMs < failed.retryAtMs:
			nextAtMs = min(nextAtMs, failed.retryAtMs)
		case s.active[r.kind] == downloadsPerKind:
		case starts == startsPerSlice:
			nextAtMs = nowMs
		default:
			starts++
			s.start(r.key, nowMs)
		}
	}
	nextAtMs = min(nextAtMs, s.cancelUnwanted(nowMs))
	if len(s.arrived) > 0 {
		nextAtMs = nowMs
	}
	if !math.IsInf(nextAtMs, 1) {
		s.host.Wake(nextAtMs - nowMs)
	}
	return progress
}

// cancelUnwanted returns when the next download is due to be cancelled.
func (s *Streamer) cancelUnwanted(nowMs float64) (nextAtMs float64) {
	nextAtMs = math.Inf(1)
	for _, d := range s.downloads {
		if d.cancelled || d.decode != nil || s.queued(d.key) >= 0 {
			continue
		}
		if dueMs := d.wantedAtMs + cancelAfterMs; nowMs < dueMs {
			nextAtMs = min(nextAtMs, dueMs)
		} else {
			d.cancelled = true
			d.cancel()
		}
	}
	return nextAtMs
}

func (s *Streamer) start(k key, nowMs float64) {
	d := &download{key: k, wantedAtMs: nowMs}
	s.downloads[k] = d
	s.active[k.kind]++
	d.cancel = s.fetch(k, func(decode func() (any, int, error)) {
		d.decode = decode
		s.arrived = append(s.arrived, d)
		s.host.Wake(0)
	})
}
