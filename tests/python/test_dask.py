"""Merging on a real scheduler, with worker processes on the loopback interface."""

import logging
import os
import pickle
import random
import signal
import threading
import time
from pathlib import Path

import quern
from package import DATA, PackageTest, command, needs


@needs("distributed")
class Cluster(PackageTest):
    @classmethod
    def setUpClass(cls):
        import distributed
        from quern.dask import merge

        cls.merge = staticmethod(merge)
        cluster = distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            silence_logs=logging.CRITICAL,
            memory_limit=0,
        )
        cls.addClassCleanup(cluster.close)
        cls.client = distributed.Client(cluster)
        cls.addClassCleanup(cls.client.close)

    def fleet(self, count):
        """File i has the cost i + 1, on a stack of its own and on one that all share."""
        chance, paths = random.Random(count), []
        for i in range(count):
            text = f"main;f{chance.randrange(9)};own{i} {i}\nmain;shared 1\n"
            paths.append(self.folder / f"service{i % 3}" / f"{i}.pb.gz")
            self.write(paths[-1], quern.parse(text).to_bytes("pprof"))
        return paths

    def test_any_tree_gives_the_file_of_quern_merge(self):
        paths = self.fleet(40) + [DATA / "pprof/labels.pb", DATA / "xray/fdr-plain.xray"]
        wanted = command("merge", "--to", "pprof", *paths)
        for batch_size, fan_in in (None, 8), (1, 2), (5, 3), (100, 8):
            total = self.merge(paths, client=self.client, batch_size=batch_size, fan_in=fan_in)
            self.assertEqual((total.to_bytes(), total.skipped), (wanted, {}))
        self.assertEqual(total.totals["samples"], sum(range(1, 41)) + 31)

    def test_graphs_and_selections(self):
        paths = [DATA / "callgrind" / name for name in ("rec.out", "rec-recs1.out", "rec-bb.out")]
        paths.append(self.write("stacks", "main;f 3\n"))
        total = self.merge(paths, batch_size=1, fan_in=2, mod_funcname="s/ring/loop/")
        words = "--to", "callgrind", "--mod-funcname", "s/ring/loop/"
        self.assertEqual(total.to_bytes(), command("merge", *words, *paths))
        self.assertEqual(self.merge(self.fleet(9), focus="shared").totals, {"samples": 9})

    def test_groups(self):
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.folder)
        paths = [path.relative_to(self.folder) for path in self.fleet(30)]
        sums = self.merge(paths, group_by=lambda path: Path(path).parts[0], batch_size=4)
        self.assertEqual(
            {key: total.totals["samples"] for key, total in sums.items()},
            {f"service{k}": sum(range(k + 1, 31, 3)) for k in range(3)},
        )

    def test_a_bad_file_fails_the_job_or_is_listed(self):
        good = self.fleet(10)
        cut, gone = self.write("cut", good[0].read_bytes()[:-9]), self.folder / "gone"
        empty = self.write("empty", "")
        with self.assertRaisesRegex(quern.DamageError, str(cut)):
            self.merge([*good, cut], batch_size=3)
        with self.assertRaisesRegex(FileNotFoundError, str(gone)):
            self.merge([gone, *good])
        for size in 1, 4:
            with self.assertWarnsRegex(quern.ProfileWarning, "skipped 2 of 13 files"):
                total = self.merge([gone, *good, cut, empty], errors="skip", batch_size=size)
            self.assertEqual(list(total.skipped), [str(gone), str(cut)])
            self.assertEqual(total.to_bytes(), command("merge", *good))
        self.assertEqual(pickle.loads(pickle.dumps(total)).skipped, total.skipped)
        nothing = self.merge([cut], errors="skip")
        self.assertEqual((nothing.totals, list(nothing.skipped)), ({}, [str(cut)]))
        self.assertEqual(self.merge([empty, good[0]], batch_size=1).totals, {"samples": 1})
        self.assertRaises(quern.EmptyError, self.merge, [empty, empty], batch_size=1)

    def test_files_that_do_not_add_up_are_never_skipped(self):
        paths = DATA / "callgrind/rec.out", DATA / "callgrind/derived-events.out"
        for size in 1, 2:
            with self.assertRaisesRegex(
                quern.InputError, "derived-events.out: its events .*rec.out"
            ):
                self.merge(paths, errors="skip", batch_size=size)

    def test_a_worker_is_killed_midway(self):
        """A pipe among the files holds one worker, which is killed when it has the pipe open."""
        paths, pipe = self.fleet(60), self.folder / "pipe"
        wanted = command("merge", *paths)
        os.mkfifo(pipe)
        held, killed = paths[30], []
        paths[30] = pipe

        def has_pipe(worker):
            for link in Path(f"/proc/{worker}/fd").iterdir():
                try:
                    if link.readlink() == pipe:
                        return True
                except FileNotFoundError:
                    pass
            return False

        def kill(workers):
            with open(pipe, "wb"):
                while not (holders := list(filter(has_pipe, workers))):
                    time.sleep(0.01)
                os.replace(held, pipe)
                os.kill(holders[0], signal.SIGKILL)
                killed.append(holders[0])

        self.client.wait_for_workers(2)
        workers = list(self.client.run(os.getpid).values())
        killer = threading.Thread(target=kill, args=[workers], daemon=True)
        killer.start()
        total = self.merge(paths, batch_size=2, fan_in=2)
        killer.join()
        self.assertEqual((len(killed), total.to_bytes()), (1, wanted))
