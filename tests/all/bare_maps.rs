//! Levels made of bare maps.

use qgrid::level::Level;

use crate::support::{Folder, assert_has};

fn rows(text: impl AsRef<[u8]>, legend: &str) -> Result<String, String> {
    let folder = Folder::new();
    let level = Level::from_bare_map(&folder.write("map.txt", text), &legend.parse()?, "new.ron".as_ref());
    Ok(level.map_err(|error| error.to_string())?.rules.rows().map(String::from_iter).collect::<Vec<_>>().join("/"))
}

#[test]
fn a_map_reads_the_same_however_it_is_written() {
    let forms = [
        ("SF*\nHFG", "*=#,F=.,H=X"),
        ("\u{feff}\r\n  SF* \r\n\r\n  HFG\r\n\r\n", "* = #, F=., H=X, unused=G"),
        ("S.#\rX.G\r", ""),
        ("\"S.#\",\n\"X.G\"\n", ""),
        ("'S.#'\n'X.G'\n", ""),
        ("S #\nX G\n", "space=."),
        ("S  _ #\n-1 _ 1\n", "_=.,1=G,-1=X"),
        ("2,0,1\r\n5,0,3\r\n", "0=.,1=#,2=S,3=G,5=X"),
        ("2.0e+00 0.0e+00 1.0e+00\n−1.0 -0.0 +3", "0=.,1=#,2=S,3=G,-1=X"),
        ("sep=;\n\"S\";\"0\";\"=\";\n;;;\n\"-0,5\"; 0 ;G;\n", "0=.,==#,-0.5=X"),
        ("S\t\t#\nX\t\tG\n", "empty=."),
        ("start ice wall\nhole ice goal\n", "'start=S,ice=.,wall=#,hole=X,goal=G'"),
        ("G.#\nX.S", "G=S,S=G"),
    ];
    for (text, legend) in forms {
        assert_eq!(rows(text, legend).as_deref(), Ok("S.#/X.G"), "{text:?}");
    }
    let utf16: Vec<u8> = "\u{feff}S\t.\r\n#\tG".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(rows(utf16, "").unwrap(), "S./#G");
    assert_eq!(rows("%%%%%\n%P .%\n%%%%%", "%=#,P=S,.=G, =.").unwrap(), "#####/#S.G#/#####");
    assert_eq!(rows("S,,\n,,\n,,G", "empty=.").unwrap(), "S../.../..G");
    assert_eq!(rows("S,,\n,G,", "empty=.").unwrap(), "S../.G.");
    assert_eq!(rows("S5G", "5=\"").unwrap(), "S\"G");
}

#[test]
fn a_map_that_makes_no_level_gets_the_cause() {
    let cases = [
        ("S 7 _\n-1 _ G", "7=#", "no meaning is given for `_`, `-1`"),
        ("S 7 _\n-1 _ G", "7=#", "7=#,_=.,-1=?"),
        ("S..\n\n..\n..G", "", "line 3 has 2 cells, but others have 3"),
        ("S . .\n. .\n. . G", "", "line 2 has 2 cells, but others have 3"),
        ("..G", "", "no start"),
        ("\n", "", "holds no map"),
        (r#"(map: ["SG"])"#, "", "--from"),
        (&"S".repeat(1025), "", "at most 1,024"),
        ("S1", "1=?", "replace the ?"),
        ("S1", "1=G,1=X", "given twice"),
        ("S1", "1=goal", "one character"),
    ];
    for (text, legend, message) in cases {
        assert_has(&rows(text, legend).unwrap_err(), message);
    }
}

#[test]
fn a_command_given_a_bare_map_says_how_to_make_a_level_of_it() {
    let folder = Folder::new();
    for text in ["2,0,1\r\n0,5,3\r\n", "_ _  1\nS # -1\n", "S.*\n..G"] {
        folder.write("map.txt", text);
        for command in ["check", "train", "solve", "compare", "new a.ron --from"] {
            let error = folder.exits(1, &format!("{command} map.txt")).1;
            assert_has(&error, "map.txt is a bare map");
            assert_has(&error, "`qgrid new map.ron --map map.txt --as ");
        }
    }
    folder.exits(0, "new map.ron --map map.txt --as *=#");
    assert_eq!(folder.json("solve map.ron")["start_value"], 81.0);

    for text in ["map: [\"S.\",\n\".G\"]", "(map [\"SG\"])", "episode,steps\n1,2\n"] {
        assert!(Level::open(folder.write("typo.ron", text)).unwrap_err().place.is_some(), "{text}");
    }
}

#[test]
fn advice_quotes_the_names_in_its_command() {
    let (folder, quote) = (Folder::new(), if cfg!(windows) { '"' } else { '\'' });
    let output = folder.command("new").arg("my level.ron").output().unwrap();
    assert_has(&String::from_utf8(output.stderr).unwrap(), &format!("`qgrid {quote}my level.ron{quote}`"));
    folder.write("a&b.txt", "S*\n.G");
    let command = "`qgrid new 'a&b.ron' --map 'a&b.txt' --as '*=#'`".replace('\'', &quote.to_string());
    assert_has(&folder.exits(1, "check a&b.txt").1, &command);
}
