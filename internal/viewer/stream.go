package viewer

import (
	"math"
	"slices"

	"gnomon/globe"
	"gnomon/internal/tiling/lru"
)

const (
	requestsAtOnce = 8
	firstRetryMs   = 1000
	longestRetryMs = 300_000
)

// decoder finishes a tile that has been downloaded, and returns it with its size in bytes.
type decoder[T any] func() (T, int, error)

// stream fetches and holds the tiles of one kind.
type stream[T any] struct {
	cache *lru.Cache[T]
	// fetch starts a download. done may not be called before fetch returns.
	fetch func(tile globe.Address, done func(decoder[T]))
	wake  func()

	wanted   []globe.Address // by the last frame, in the order that it asked
	pending  map[globe.Address]bool
	arrived  []arrival[T]
	failures map[globe.Address]failure
	// leftOut counts the tiles that the last frame wanted and had no room for.
	leftOut int
}

type arrival[T any] struct {
	tile   globe.Address
	decode decoder[T]
}

type failure struct {
	retryAtMs, waitMs float64
}

func newStream[T any](budgetBytes int, release func(T), wake func(), fetch func(globe.Address, func(decoder[T]))) *stream[T] {
	return &stream[T]{
		cache: lru.New(budgetBytes, release), fetch: fetch, wake: wake,
		pending: map[globe.Address]bool{}, failures: map[globe.Address]failure{},
	}
}

func (s *stream[T]) beginFrame() { s.wanted = s.wanted[:0] }

// get returns a tile if it is here, and otherwise notes that it is wanted.
func (s *stream[T]) get(tile globe.Address) (T, bool) {
	value, held := s.cache.Get(tile.Key())
	if !held && !slices.Contains(s.wanted, tile) {
		s.wanted = append(s.wanted, tile)
	}
	return value, held
}

func (s *stream[T]) endFrame() (dropped bool) {
	// A frame that fills the cache by itself makes do with the tiles that it has.
	s.leftOut = 0
	if s.cache.UsedShare() >= 1 {
		s.leftOut = len(s.wanted)
		s.wanted = s.wanted[:0]
	}
	for tile := range s.failures {
		if !slices.Contains(s.wanted, tile) {
			delete(s.failures, tile)
		}
	}
	return s.cache.EndFrame()
}

// receive decodes arrivals while there is time, and reports whether any was wanted.
func (s *stream[T]) receive(nowMs float64, timeLeftMs func() float64) (useful bool) {
	for len(s.arrived) > 0 && timeLeftMs() > 0 {
		next := s.arrived[0]
		s.arrived = slices.Delete(s.arrived, 0, 1)
		delete(s.pending, next.tile)
		value, bytes, err := next.decode()
		if err != nil {
			waitMs := min(max(2*s.failures[next.tile].waitMs, firstRetryMs), longestRetryMs)
			s.failures[next.tile] = failure{nowMs + waitMs, waitMs}
			continue
		}
		delete(s.failures, next.tile)
		s.cache.Put(next.tile.Key(), value, bytes)
		if i := slices.Index(s.wanted, next.tile); i >= 0 {
			s.wanted, useful = slices.Delete(s.wanted, i, i+1), true
		}
	}
	return useful
}

// progress is how far the streams are from what a frame wants.
type progress struct {
	held, loading, failed int
	// unfinished says that there is more to do without waiting.
	unfinished bool
	// starts is how many more downloads may start in this slice: each takes the browser a while.
	starts    int
	retryAtMs float64
}

var noProgress = progress{starts: 3, retryAtMs: math.Inf(1)}

// request starts the downloads that there is room for, and adds to a report.
func (s *stream[T]) request(nowMs float64, report *progress) {
	for _, tile := range s.wanted {
		if failed, has := s.failures[tile]; has {
			report.failed++
			if nowMs < failed.retryAtMs {
				report.retryAtMs = min(report.retryAtMs, failed.retryAtMs)
				continue
			}
		} else {
			report.loading++
		}
		if s.pending[tile] || len(s.pending) >= requestsAtOnce {
			continue
		}
		if report.starts--; report.starts >= 0 {
			s.start(tile)
		}
	}
	report.held += s.cache.Len()
	report.unfinished = report.unfinished || len(s.arrived) > 0 || report.starts < 0
}

func (s *stream[T]) start(tile globe.Address) {
	s.pending[tile] = true
	s.fetch(tile, func(decode decoder[T]) {
		s.arrived = append(s.arrived, arrival[T]{tile, decode})
		s.wake()
	})
}
