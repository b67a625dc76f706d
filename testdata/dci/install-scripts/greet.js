eval(atob("MSArIDE=")); // want: dci/decode-and-run
