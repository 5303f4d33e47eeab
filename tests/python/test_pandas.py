"""pandas takes the rows, even without pyarrow."""

import quern
from package import STACKS, PackageTest, needs


@needs("pandas")
class Pandas(PackageTest):
    def test_a_frame_of_rows(self):
        import pandas

        table = quern.parse(STACKS).functions()
        frame = pandas.DataFrame(table)
        self.assertEqual(tuple(frame.columns), table.columns)
        self.assertEqual(
            frame.set_index("name").self_samples.to_dict(), {"f": 16, "g": 3, "main": 1}
        )
