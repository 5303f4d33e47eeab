"""The package as users get it, with the examples of its manual."""

import os
import re
import shutil
import subprocess
import sys
import unittest
import zipfile

from package import DATA, IS_SANITIZED, ROOT, PackageTest, needs

MANUAL = (ROOT / "docs/python.md").read_text()
INPUTS = {
    "app.jfr": "jfr/ap-all.jfr.zst",
    "before.out": "callgrind/rec.out",
    "after.out": "callgrind/rec-recs1.out",
    **{
        f"fleet/{name}/{i}.pb.gz": "pprof/cpu-a.pb.gz" for name in ("cart", "pay") for i in range(3)
    },
    **{f"main/{i}.folded": f"runs/base-{i}.folded.zst" for i in range(1, 6)},
    **{f"branch/{i}.folded": f"runs/slower-{i}.folded.zst" for i in range(1, 6)},
}


@unittest.skipIf(IS_SANITIZED, "the package builds a library of its own")
@needs("scikit_build_core", "pip", "pyarrow", "pandas", "polars", "duckdb", "distributed")
class Install(PackageTest):
    def python(self, *words, site=""):
        done = subprocess.run(
            [sys.executable, *map(str, words)],
            cwd=self.folder,
            env={**os.environ, "PYTHONPATH": str(site)},
            capture_output=True,
            text=True,
        )
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def pip(self, job, *words):
        self.python("-m", "pip", job, "--no-build-isolation", "--no-index", "--no-deps", *words)

    def run_examples(self):
        for name, sample in INPUTS.items():
            shutil.copy(DATA / sample, self.write(name, ""))
        (self.folder / "calc.callgrind").write_bytes(
            (ROOT / "examples/calc.callgrind").read_bytes()
        )
        # An example that needs a cluster of machines is marked as "py".
        examples = re.findall(r"```python\n(.*?)```", MANUAL, re.S)
        self.assertGreater(len(examples), 7)
        lines = "".join(examples).splitlines()
        script = 'if __name__ == "__main__":\n' + "".join(f"    {line}\n" for line in lines)
        self.write("examples.py", script + "    print(quern.__file__)\n")
        printed = self.python("examples.py", site=self.folder / "site")
        self.assertIn(str(self.folder / "site"), printed)
        for shown in re.findall(r"```text\n(.*?)```", MANUAL, re.S):
            self.assertIn(shown, printed)

    def test_a_wheel(self):
        self.pip("wheel", "--wheel-dir", "wheels", ROOT)
        (wheel,) = self.folder.glob("wheels/quern-*-cp311-abi3-*.whl")
        names = zipfile.ZipFile(wheel).namelist()
        for name in "quern/py.typed", "quern/_native.pyi", "quern/_native.abi3.so":
            self.assertIn(name, names)
        self.assertEqual([name for name in names if not name.startswith("quern")], [])
        self.assertTrue(any(name.endswith("NOTICES") for name in names))
        self.pip("install", "--target", "site", wheel)
        self.run_examples()

    @unittest.skipUnless((ROOT / ".git").exists(), "this is no git checkout")
    def test_a_git_url(self):
        self.pip("install", "--target", "site", f"git+{ROOT.as_uri()}")
        self.run_examples()
