// Package memo remembers the results of a function, within a budget of bytes.
package memo

import (
	"context"
	"sync"

	"github.com/maypok86/otter/v2"
)

// entryBytes covers the cache's own record, so that empty results count too.
const entryBytes = 200

// New returns compute with a cache in front, which keeps no failure. Concurrent calls
// with one key share one computation, so compute may call the result only with other keys.
func New[K comparable, V any](budgetBytes uint64, sizeBytes func(V) int, compute func(K) (V, error)) func(K) (V, error) {
	cache := otter.Must(&otter.Options[K, V]{
		MaximumWeight: budgetBytes,
		Weigher:       func(_ K, value V) uint32 { return uint32(sizeBytes(value) + entryBytes) },
	})
	loader := otter.LoaderFunc[K, V](func(_ context.Context, key K) (V, error) { return compute(key) })
	return func(key K) (V, error) { return cache.Get(context.Background(), key, loader) }
}

// Once is sync.OnceValues for what may fail for a while: it tries again until it succeeds.
func Once[V any](compute func() (V, error)) func() (V, error) {
	var lock sync.Mutex
	var value V
	done := false
	return func() (_ V, err error) {
		lock.Lock()
		defer lock.Unlock()
		if !done {
			value, err = compute()
			done = err == nil
		}
		return value, err
	}
}
